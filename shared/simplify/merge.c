/* Goes through the locations in order, with the paths that arrive at each. Either they all go on,
 * and the location vanishes; or they become steps to it, and it is the root of a new path. */
#include "shared/simplify/edit.h"
#include "shared/simplify/movers.h"
#include "shared/simplify/passes.h"

enum {
    /* Paths that go on side by side each get a copy of what follows. */
    MAX_PLAIN_PATHS = 3,
    MAX_ATOMIC_PATHS = 32,
    /* A path is compared with this many that arrived before it. */
    MAX_PARTNERS = 8,
    /* Outside atomic sections, a path ends at these sizes. */
    MAX_NOTES = 100,
    MAX_UNITED_NOTES = 4 * MAX_NOTES,
    MAX_VALUES = 300,
    MAX_DEPTH = 100,
};

typedef struct {
    Program *program;
    Program output; /* the same, but for the steps */
    Movers movers;
    Paths paths;
    GArray **arrivals;       /* by location: Path */
    bool *starts_in_section; /* by routine: its parent may be atomic when it starts */
} Merger;

static Path *path_at(GArray *paths, guint index) { return &g_array_index(paths, Path, index); }

static GArray *arrivals_at(Merger *merger, LocationId at) {
    if (merger->arrivals[at] == NULL) {
        merger->arrivals[at] = g_array_sized_new(FALSE, FALSE, sizeof(Path), 1);
        g_array_set_clear_func(merger->arrivals[at], (GDestroyNotify)path_clear);
    }
    return merger->arrivals[at];
}

static bool is_atomic(const Merger *merger, LocationId at) {
    return program_location(merger->program, at)->kind == LOCATION_ATOMIC;
}

static bool write_the_same(const Program *program, const Path *first, const Path *second) {
    for (uint32_t i = 0, j = 0;; i++, j++) {
        while (i < first->value_count && !is_shared(program, first->values[i].variable)) {
            i++;
        }
        while (j < second->value_count && !is_shared(program, second->values[j].variable)) {
            j++;
        }
        if (i == first->value_count || j == second->value_count) {
            return i == first->value_count && j == second->value_count;
        }
        if (first->values[i].variable != second->values[j].variable ||
            first->values[i].value != second->values[j].value) {
            return false;
        }
    }
}

/* As after `if (max < x) max = x`. A constant is more likely to be a lock or a flag. */
static bool differ_in_one_value(const Path *first, const Path *second) {
    uint32_t count = 0;
    const Path *both[] = {first, second};
    for (unsigned side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < both[side]->value_count && count < 2; i++) {
            Assignment own = both[side]->values[i];
            Term other = path_value(both[1 - side], own.variable);
            count += own.value != other && term_is_constant(own.value) ? 2 : 0;
            count += own.value != other && (side == 0 || other == NULL);
        }
    }
    return count == 1;
}

/* Engines do better if paths with different effects on shared variables stay apart, as a failed
 * and a successful compare-exchange do. So those are united only when there are too many. */
static bool may_unite(const Merger *merger, const Path *first, const Path *second, LocationId at,
                      bool is_crowded) {
    if (first->root != second->root || first->is_spurious != second->is_spurious ||
        first->guess != second->guess || first->create != NULL || second->create != NULL ||
        (first->note_count + second->note_count > MAX_UNITED_NOTES && !is_atomic(merger, at))) {
        return false;
    }
    bool are_locked = first->phase == PHASE_LOCKING && second->phase == PHASE_LOCKING;
    return (is_crowded && (are_locked || is_atomic(merger, at))) ||
           write_the_same(merger->program, first, second) ||
           (first->phase == second->phase && differ_in_one_value(first, second));
}

/* Unites the path at `index` with the later one that parted from it last. */
static bool unite_once(Merger *merger, GArray *paths, guint index, LocationId at, bool is_crowded) {
    Path *path = path_at(paths, index);
    guint best = 0;
    uint32_t best_length = 0;
    for (guint i = index + 1; i < MIN(paths->len, index + 1 + MAX_PARTNERS); i++) {
        if (may_unite(merger, path, path_at(paths, i), at, is_crowded)) {
            uint32_t length = path_common_length(path, path_at(paths, i)) + 1;
            best = length > best_length ? i : best;
            best_length = MAX(best_length, length);
        }
    }
    Path both;
    if (best == 0 || !path_unite(&merger->paths, path, path_at(paths, best), &both)) {
        return false;
    }
    path_clear(path);
    *path = both;
    g_array_remove_index(paths, best);
    return true;
}

static void unite_paths(Merger *merger, GArray *paths, LocationId at) {
    for (unsigned pass = 0; pass < 2 && paths->len > (pass == 0 ? 1 : MAX_PLAIN_PATHS); pass++) {
        for (guint i = paths->len; i-- > 0;) {
            while (unite_once(merger, paths, i, at, pass == 1)) {
            }
        }
    }
}

static bool has_step_of(const Program *program, LocationId at, StepKind kind) {
    bool has = false;
    for (const Step *step = steps_begin(program, at); step < steps_end(program, at); step++) {
        has |= step->kind == kind;
    }
    return has;
}

/* An object that the path itself has made is known to no other thread yet. */
static bool is_new_object(const Program *program, Term object) {
    return object->kind == TERM_VARIABLE && reads_kind(program, object, VARIABLE_FRESH);
}

/* Two probes that draw their objects afresh could draw the same. */
static bool may_access_new_object(const Program *program, const Path *path, LocationId at) {
    bool may = false;
    for (const Step *step = steps_begin(program, at); step < steps_end(program, at); step++) {
        if (step->kind == STEP_ACCESS && path->has_input) {
            Term object = path_read(path, step->access.object);
            may |= reads_kind(program, object, VARIABLE_FRESH) && !is_new_object(program, object);
        }
    }
    return may;
}

static bool has_one_way_on(const Program *program, const Path *path, LocationId at) {
    unsigned count = 0;
    for (const Step *step = steps_begin(program, at); step < steps_end(program, at); step++) {
        if (step_reads_input(program, step) || !term_is_false(path_read(path, step->guard))) {
            count += step->kind == STEP_MOVE ? 1 : 2;
        }
    }
    return count == 1;
}

/* A create is never copied, so that single routines stay single. A join is all that its step does,
 * and the only step from its location. */
static bool can_go_on(const Merger *merger, const Path *path, LocationId at, guint path_count) {
    const Program *program = merger->program;

    if ((path->create != NULL && !has_one_way_on(program, path, at)) ||
        movers_hide_write(&merger->movers, path, at) ||
        (path_count > 1 && has_step_of(program, at, STEP_CREATE))) {
        return false;
    }
    if (has_step_of(program, at, STEP_JOIN) &&
        (path_count > 1 || path->has_rivals || is_atomic(merger, at) || !path_is_idle(path))) {
        return false;
    }
    return is_atomic(merger, at) ||
           (path->note_count <= MAX_NOTES && path->value_count <= MAX_VALUES &&
            path->depth <= MAX_DEPTH && !may_access_new_object(program, path, at) &&
            movers_allow(&merger->movers, path, at));
}

static bool can_vanish(const Merger *merger, GArray *paths, LocationId at) {
    LocationKind kind = program_location(merger->program, at)->kind;
    bool can = (kind == LOCATION_PLAIN && paths->len <= MAX_PLAIN_PATHS) ||
               (kind == LOCATION_ATOMIC && paths->len <= MAX_ATOMIC_PATHS);
    for (guint i = 0; can && i < paths->len; i++) {
        can = can_go_on(merger, path_at(paths, i), at, paths->len);
    }
    return can;
}

static void end_paths(Merger *merger, GArray *paths, LocationId at) {
    /* For safety, a thread that stops unnoticed may as well wait where it is. */
    bool may_wait = program_location(merger->program, at)->kind == LOCATION_STOPPED &&
                    !is_for_liveness(merger->program);
    for (guint i = 0; i < paths->len; i++) {
        const Path *path = path_at(paths, i);
        Step model = path->create != NULL ? *path->create : (Step){.position = path->position};
        model.to = at;
        if (path->has_written || !may_wait) {
            path_emit(path, model, &merger->output);
        }
    }
    g_array_set_size(paths, 0);
}

/* A thread that cannot move at first must not seem to stand at a later probe already. */
static Path start_path(const Merger *merger, LocationId root) {
    RoutineId routine = program_location(merger->program, root)->routine;
    bool is_committed =
        is_atomic(merger, root) || (merger->starts_in_section[routine] &&
                                    program_routine(merger->program, routine)->entry == root);
    return (Path){.root = root,
                  .phase = is_committed ? PHASE_COMMITTED : PHASE_PRIVATE,
                  .has_written = is_committed};
}

static void take_step(Merger *merger, const Path *path, const Step *step) {
    Path longer;
    Step composed;
    if (!path_extend(&merger->paths, path, step, &longer, &composed)) {
        return;
    }
    if (step_is_probe(step) || step->kind == STEP_JOIN || step->call != 0) {
        if (step->kind != STEP_ACCESS || !is_new_object(merger->program, composed.access.object)) {
            path_emit(&longer, composed, &merger->output);
        }
        path_clear(&longer);
        return;
    }
    longer.has_rivals |= program_location(merger->program, step->from)->step_count > 1;
    movers_advance(&merger->movers, &longer, step);
    g_array_append_val(arrivals_at(merger, step->to), longer);
}

static void visit(Merger *merger, LocationId at, bool must_stay) {
    const Program *program = merger->program;
    g_autoptr(GArray) paths = arrivals_at(merger, at);
    merger->arrivals[at] = NULL;
    unite_paths(merger, paths, at);
    if (must_stay || !can_vanish(merger, paths, at)) {
        end_paths(merger, paths, at);
        Path path = start_path(merger, at);
        g_array_append_val(paths, path);
    }
    for (guint i = 0; i < paths->len; i++) {
        for (const Step *step = steps_begin(program, at); step < steps_end(program, at); step++) {
            take_step(merger, path_at(paths, i), step);
        }
    }
}

static void visit_all(Merger *merger) {
    const Program *program = merger->program;
    g_auto(Order) order = order_of(program);
    bool *must_stay = order.is_head;
    for (RoutineId id = 0; id < program->routines->len; id++) {
        must_stay[program_routine(program, id)->entry] = true;
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step->kind == STEP_JOIN || step->call != 0) {
            must_stay[step->from] |= step->call != 0;
            must_stay[step->to] = true;
        } else if (step->kind == STEP_CREATE) {
            merger->starts_in_section[step->started] |= is_atomic(merger, step->to);
        }
    }
    for (uint32_t i = 0; i < order.count; i++) {
        visit(merger, order.locations[i], must_stay[order.locations[i]]);
    }
    /* What is left has come round a loop. */
    for (LocationId id = 0; id < program->locations->len; id++) {
        g_autoptr(GArray) paths = merger->arrivals[id];
        if (paths != NULL) {
            unite_paths(merger, paths, id);
            end_paths(merger, paths, id);
        }
    }
}

void merge_steps(Program *program) {
    g_autoptr(Sharing) sharing = sharing_new(program);
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    g_autofree GArray **arrivals = g_new0(GArray *, program->locations->len);
    g_autofree bool *starts_in_section = g_new0(bool, program->routines->len);
    Liveness *liveness = liveness_new_rough(program, false);
    Merger merger = {.program = program,
                     .output = *program,
                     .movers = {program, sharing},
                     .paths = {program, liveness, memory},
                     .arrivals = arrivals,
                     .starts_in_section = starts_in_section};
    merger.output.steps = g_array_new(FALSE, FALSE, sizeof(Step));
    visit_all(&merger);
    liveness_free(liveness);
    g_array_unref(program->steps);
    program->steps = merger.output.steps;
    program_reseal(program);
}
