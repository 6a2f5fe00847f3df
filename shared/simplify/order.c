/* Reverse postorder, routine by routine, in the order in which their creates are found. */
#include "shared/simplify/edit.h"

typedef struct {
    LocationId parent;
    uint32_t turns; /* each step gets two: the first if it leaves a loop, else the second */
    bool is_seen, is_on_path;
} Visit;

typedef struct {
    const Program *program;
    Order order;
    Visit *visits;
    GArray *entries; /* LocationId */
} Search;

/* The step that is due at this turn, or NULL. */
static const Step *take_turn(const Search *search, LocationId at) {
    const Location *location = program_location(search->program, at);
    uint32_t turn = search->visits[at].turns++;
    const Step *step = steps_begin(search->program, at) + (turn % location->step_count);
    if (step_is_probe(step) || step_is_impossible(step)) {
        return NULL;
    }
    bool leaves = program_location(search->program, step->to)->component != location->component;
    return leaves == (turn < location->step_count) ? step : NULL;
}

/* Returns the location from which the search goes on. */
static LocationId follow(Search *search, const Step *step) {
    if (step->kind == STEP_CREATE) {
        g_array_append_val(search->entries, program_routine(search->program, step->started)->entry);
    }
    Visit *target = &search->visits[step->to];
    search->order.is_head[step->to] |= target->is_on_path;
    if (target->is_seen) {
        return step->from;
    }
    *target = (Visit){.parent = step->from, .is_seen = true, .is_on_path = true};
    return step->to;
}

static void reverse(LocationId *locations, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        LocationId kept = locations[i];
        locations[i] = locations[count - 1 - i];
        locations[count - 1 - i] = kept;
    }
}

static void search_routine(Search *search, LocationId entry) {
    Order *order = &search->order;
    uint32_t start = order->count;
    search->visits[entry] = (Visit){.parent = NO_ID, .is_seen = true, .is_on_path = true};
    for (LocationId at = entry; at != NO_ID;) {
        Visit *visit = &search->visits[at];
        if (visit->turns == 2 * program_location(search->program, at)->step_count) {
            visit->is_on_path = false;
            order->locations[order->count++] = at;
            at = visit->parent;
        } else {
            const Step *step = take_turn(search, at);
            at = step != NULL ? follow(search, step) : at;
        }
    }
    reverse(&order->locations[start], order->count - start);
}

Order order_of(const Program *program) {
    uint32_t count = program->locations->len;
    g_autofree Visit *visits = g_new0(Visit, count);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(LocationId));
    Order order = {g_new(LocationId, count), 0, g_new(uint32_t, count), g_new0(bool, count)};
    Search search = {program, order, visits, entries};
    g_array_append_val(entries, program_routine(program, 0)->entry);
    for (guint i = 0; i < entries->len; i++) {
        if (!visits[g_array_index(entries, LocationId, i)].is_seen) {
            search_routine(&search, g_array_index(entries, LocationId, i));
        }
    }
    memset(order.rank, 0xFF, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < search.order.count; i++) {
        order.rank[order.locations[i]] = i;
    }
    return search.order;
}

void order_clear(Order *order) {
    g_free(order->locations);
    g_free(order->rank);
    g_free(order->is_head);
}

void program_drop_unreachable(Program *program) {
    g_auto(Order) order = order_of(program);
    GArray *old = program->locations;
    program->locations = g_array_sized_new(FALSE, FALSE, sizeof(Location), order.count);
    for (uint32_t i = 0; i < order.count; i++) {
        g_array_append_val(program->locations, g_array_index(old, Location, order.locations[i]));
    }
    g_array_unref(old);
    for (RoutineId id = 0; id < program->routines->len; id++) {
        Routine *routine = program_routine(program, id);
        routine->entry = order.rank[routine->entry] != NO_ID
                             ? order.rank[routine->entry]
                             : program_add_location(program, id, LOCATION_STOPPED);
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        step->from = order.rank[step->from];
        step->to = step_is_probe(step) ? NO_ID : order.rank[step->to];
        step->guard = step->from == NO_ID ? term_false() : step->guard;
    }
}
