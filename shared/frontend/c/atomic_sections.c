/* Atomic sections begin and end anywhere, even in different functions and on some paths only. So a
 * location is copied for each depth of nesting at which it is reached; what is never reached goes.
 */
#include "shared/frontend/c/lowering.h"

enum { MAX_DEPTH = 8 };

typedef struct {
    LocationId location;
    int depth;
} Origin;

typedef struct {
    const Lowering *lowering;
    Program *program;
    GArray *steps;      /* Step: the former ones */
    GArray *locations;  /* Location: likewise */
    LocationId *copies; /* by former location and depth */
    GArray *origins;    /* Origin, by new location */
} Marker;

static const Location *former(const Marker *marker, LocationId id) {
    return &g_array_index(marker->locations, Location, id);
}

static LocationId copy_of(Marker *marker, LocationId id, int depth) {
    const Location *location = former(marker, id);
    depth = location->kind == LOCATION_PLAIN ? depth : 0;
    LocationId *copy = &marker->copies[((size_t)depth * marker->locations->len) + id];
    if (*copy == NO_ID) {
        *copy = program_add_location(marker->program, location->routine,
                                     depth > 0 ? LOCATION_ATOMIC : location->kind);
        g_array_append_val(marker->origins, ((Origin){id, depth}));
    }
    return *copy;
}

static void adapt_probe(const Marker *marker, Step *probe, int depth) {
    probe->access.is_atomic |= probe->kind == STEP_ACCESS && depth > 0;
    /* The library waits in a section of its own. In one of the program's, nobody can end the wait.
     */
    if (probe->kind == STEP_BLOCKED && depth > 1 &&
        is_asked(marker->lowering, PROPERTY_NO_DEADLOCK)) {
        probe->kind = STEP_FAIL;
        probe->violated = PROPERTY_NO_DEADLOCK;
        probe->message = g_intern_static_string("a thread waits inside an atomic section");
    }
}

static Step unsupported_at(const Step *step, const char *message) {
    return (Step){.kind = STEP_FAIL,
                  .from = step->from,
                  .to = NO_ID,
                  .guard = term_true(),
                  .defined = term_true(),
                  .position = step->position,
                  .message = g_intern_static_string(message)};
}

/* False if the step is left out. */
static bool adapt_move(Marker *marker, Step *step, Origin origin) {
    int depth =
        MAX(origin.depth + location_facts(marker->lowering, origin.location)->depth_change, 0);
    if (depth > MAX_DEPTH) {
        *step = unsupported_at(step, "atomic sections nest more than 8 deep");
        return true;
    }
    /* Nobody can end this wait either, but no guard can tell whether there is one. */
    if (step->kind == STEP_JOIN && depth > 0 && is_asked(marker->lowering, PROPERTY_NO_DEADLOCK)) {
        *step = unsupported_at(step, "a join inside an atomic section");
        return true;
    }
    /* No other thread may see the half of a section that a thread has stopped in. */
    if (depth > 0 && former(marker, step->to)->kind == LOCATION_STOPPED &&
        !is_asked(marker->lowering, PROPERTIES_LIVENESS)) {
        return false;
    }
    step->to = copy_of(marker, step->to, depth);
    return true;
}

static void copy_steps(Marker *marker, LocationId id) {
    Origin origin = g_array_index(marker->origins, Origin, id);
    const Location *location = former(marker, origin.location);
    for (uint32_t i = 0; i < location->step_count; i++) {
        Step step = g_array_index(marker->steps, Step, location->first_step + i);
        step.from = id;
        if (step_is_probe(&step)) {
            adapt_probe(marker, &step, origin.depth);
        } else if (!adapt_move(marker, &step, origin)) {
            continue;
        }
        /* Each copy needs lists of its own, since the simplifier changes them in place. */
        program_add_step(marker->program, &step);
    }
}

void mark_atomic_sections(Lowering *lowering) {
    Program *program = lowering->program;
    program_seal(program);
    g_autoptr(GArray) steps = program->steps;
    g_autoptr(GArray) locations = program->locations;
    g_autofree LocationId *copies = ids_new((size_t)locations->len * (MAX_DEPTH + 1));
    g_autoptr(GArray) origins = g_array_new(false, false, sizeof(Origin));
    Marker marker = {lowering, program, steps, locations, copies, origins};
    program->steps = g_array_sized_new(false, false, sizeof(Step), steps->len);
    program->locations = g_array_sized_new(false, false, sizeof(Location), locations->len);
    for (RoutineId id = 0; id < program->routines->len; id++) {
        Routine *routine = program_routine(program, id);
        routine->entry = copy_of(&marker, routine->entry, 0);
    }
    for (LocationId id = 0; id < origins->len; id++) {
        copy_steps(&marker, id);
    }
}
