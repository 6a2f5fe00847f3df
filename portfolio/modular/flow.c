/* Locations are visited in reverse postorder, so that code outside loops is interpreted once. An
 * outermost loop is iterated until the states at its heads are stable, and then once more for the
 * record: only that pass publishes effects and leaves the loop. */
#include "portfolio/modular/analysis.h"

struct Flow {
    const Program *program;
    GArray *order;    /* LocationId: routine by routine */
    uint32_t *starts; /* by routine, and one more: where its part of the order starts */
    uint32_t *places; /* by location: its place in the order, or NO_ID */
    uint32_t *ends;   /* by location: the last place with a step back to it, or NO_ID */
    Bag **waiting;    /* by location; NULL if none */
    uint64_t arrivals;
};

typedef struct {
    LocationId location;
    uint32_t steps_left;
} Visit;

static void enter(Flow *flow, GArray *path, LocationId location) {
    Visit visit = {location, 2 * program_location(flow->program, location)->step_count};
    flow->places[location] = 0;
    g_array_append_val(path, visit);
}

/* Follows the steps that leave a loop first, which puts what comes after it behind its body. */
static LocationId next_successor(const Flow *flow, Visit *visit) {
    const Location *location = program_location(flow->program, visit->location);
    while (visit->steps_left > 0) {
        bool wants_exit = --visit->steps_left >= location->step_count;
        const Step *step = program_step(
            flow->program, location->first_step + (visit->steps_left % location->step_count));
        if (!step_is_probe(step) && flow->places[step->to] == NO_ID &&
            (!wants_exit ||
             program_location(flow->program, step->to)->component != location->component)) {
            return step->to;
        }
    }
    return NO_ID;
}

static void order_routine(Flow *flow, LocationId entry) {
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_autoptr(GArray) finished = g_array_new(FALSE, FALSE, sizeof(LocationId));
    for (enter(flow, path, entry); path->len > 0;) {
        Visit *visit = &g_array_index(path, Visit, path->len - 1);
        LocationId next = next_successor(flow, visit);
        if (next != NO_ID) {
            enter(flow, path, next);
        } else {
            g_array_append_val(finished, visit->location);
            g_array_set_size(path, path->len - 1);
        }
    }
    for (guint i = finished->len; i-- > 0;) {
        LocationId location = g_array_index(finished, LocationId, i);
        flow->places[location] = flow->order->len;
        g_array_append_val(flow->order, location);
    }
}

static void find_loops(Flow *flow) {
    for (guint place = 0; place < flow->order->len; place++) {
        const Location *from =
            program_location(flow->program, g_array_index(flow->order, LocationId, place));
        for (uint32_t i = 0; i < from->step_count; i++) {
            const Step *step = program_step(flow->program, from->first_step + i);
            if (!step_is_probe(step) && flow->places[step->to] <= place) {
                flow->ends[step->to] = place;
            }
        }
    }
}

Flow *flow_new(const Program *program) {
    guint count = program->locations->len;
    Flow *flow = g_new(Flow, 1);
    *flow = (Flow){.program = program,
                   .order = g_array_new(FALSE, FALSE, sizeof(LocationId)),
                   .starts = g_new0(uint32_t, program->routines->len + 1),
                   .places = g_new(uint32_t, count),
                   .ends = g_new(uint32_t, count),
                   .waiting = g_new(Bag *, count)};
    for (LocationId id = 0; id < count; id++) {
        flow->places[id] = NO_ID;
        flow->ends[id] = NO_ID;
        flow->waiting[id] = bag_new();
    }
    for (RoutineId id = 0; id < program->routines->len; id++) {
        order_routine(flow, program_routine(program, id)->entry);
        flow->starts[id + 1] = flow->order->len;
    }
    find_loops(flow);
    return flow;
}

void flow_free(Flow *flow) {
    for (LocationId id = 0; id < flow->program->locations->len; id++) {
        g_ptr_array_unref(flow->waiting[id]);
    }
    g_array_unref(flow->order);
    g_free(flow->starts);
    g_free(flow->places);
    g_free(flow->ends);
    g_free((void *)flow->waiting);
    g_free(flow);
}

/* The places from `first` to `last`, which no step enters from later ones. */
typedef struct {
    uint32_t first, last;
    uint32_t again; /* the first head that has new states, or NO_ID */
} Span;

static LocationId location_at(const Flow *flow, uint32_t place) {
    return g_array_index(flow->order, LocationId, place);
}

static bool is_head(const Flow *flow, LocationId location) { return flow->ends[location] != NO_ID; }

/* While a loop is iterated, nothing leaves it; afterwards, its heads know all that arrives. */
static bool is_followed(const Analysis *analysis, Span span, LocationId to) {
    bool is_inside = analysis->flow->places[to] <= span.last;
    return analysis->is_recording ? !is_inside || !is_head(analysis->flow, to) : is_inside;
}

/* Takes the state, and says whether a head has something new. */
static bool deliver(Analysis *analysis, State *state, LocationId to, bool goes_back) {
    Flow *flow = analysis->flow;
    if (!is_head(flow, to)) {
        bag_merge(flow->waiting[to], state, analysis->effort->width);
        return false;
    }
    forget_dead(analysis, state->facts, to, true);
    return bag_accumulate(flow->waiting[to], state, analysis->effort->loop_width,
                          goes_back ? ++flow->arrivals : FRESH_START, analysis->thresholds);
}

/* Returns the earliest place that has new states to look at, among those up to this one. */
static uint32_t follow_steps(Analysis *analysis, Span span, uint32_t place, const State *state) {
    const Flow *flow = analysis->flow;
    const Location *location = program_location(flow->program, location_at(flow, place));
    uint32_t earliest = NO_ID;
    g_autoptr(Bag) successors = bag_new();
    for (uint32_t i = 0; i < location->step_count; i++) {
        const Action *action = &analysis->model->actions[location->first_step + i];
        LocationId to = action->step->to;
        thresholds_learn(analysis->thresholds, state->facts, action->test);
        if (step_is_probe(action->step) && analysis->is_recording && analysis->fields->len > 0) {
            g_autoptr(State) sample = transfer_prepare(analysis, state, action);
            blanks_check_reads(analysis, sample, action);
        }
        if (step_is_probe(action->step) ||
            (!analysis->is_recording && !is_followed(analysis, span, to))) {
            continue;
        }
        transfer(analysis, state, action, successors);
        bool goes_back = flow->places[to] <= place;
        while (successors->len > 0 && is_followed(analysis, span, to)) {
            State *successor = g_ptr_array_steal_index(successors, 0);
            if (deliver(analysis, successor, to, goes_back) && goes_back) {
                earliest = MIN(earliest, flow->places[to]);
            }
        }
        g_ptr_array_set_size(successors, 0);
    }
    return earliest;
}

/* The states at a location that have not been followed yet. A head keeps its own. */
static Bag *take_pending(Analysis *analysis, LocationId location) {
    Bag *waiting = analysis->flow->waiting[location];
    Bag *pending = bag_new();
    if (analysis->is_recording || !is_head(analysis->flow, location)) {
        analysis->flow->waiting[location] = pending;
        return waiting;
    }
    for (guint i = 0; i < waiting->len; i++) {
        if (bag_at(waiting, i)->is_pending) {
            bag_at(waiting, i)->is_pending = false;
            g_ptr_array_add(pending, state_copy(bag_at(waiting, i)));
        }
    }
    return pending;
}

static void sweep(Analysis *analysis, Span span) {
    for (uint32_t place = span.first; place <= span.last && !analysis_is_exhausted(analysis);) {
        LocationId location = location_at(analysis->flow, place);
        uint32_t next = place + 1;
        if (analysis->flow->waiting[location]->len > 0) {
            Bag *states = take_pending(analysis, location);
            for (guint i = 0; i < states->len && !analysis_is_exhausted(analysis); i++) {
                uint32_t earliest = follow_steps(analysis, span, place, bag_at(states, i));
                span.again = MIN(span.again, earliest);
            }
            if (analysis->is_recording) {
                g_ptr_array_extend_and_steal(analysis->reached[location], states);
            } else {
                g_ptr_array_unref(states);
            }
        }
        /* Go back only from the end of a loop, so that its head hears from all paths at once. */
        if (span.again != NO_ID &&
            analysis->flow->ends[location_at(analysis->flow, span.again)] <= place) {
            next = span.again;
            span.again = NO_ID;
        }
        place = next;
    }
}

static Span span_from(const Flow *flow, uint32_t first) {
    Span span = {first, first, NO_ID};
    for (uint32_t place = first; place <= span.last; place++) {
        LocationId location = location_at(flow, place);
        span.last = is_head(flow, location) ? MAX(span.last, flow->ends[location]) : span.last;
    }
    return span;
}

/* States that enter a loop elsewhere than at a head are used up by the iteration, and needed again
 * for the record. */
static void iterate(Analysis *analysis, Span span) {
    Flow *flow = analysis->flow;
    g_autoptr(GPtrArray) saved = g_ptr_array_new();
    for (uint32_t place = span.first; place <= span.last; place++) {
        const Bag *waiting = flow->waiting[location_at(flow, place)];
        Bag *copy = bag_new();
        for (guint i = 0; !is_head(flow, location_at(flow, place)) && i < waiting->len; i++) {
            g_ptr_array_add(copy, state_copy(bag_at(waiting, i)));
        }
        g_ptr_array_add(saved, copy);
    }
    analysis->is_recording = false;
    sweep(analysis, span);
    analysis->is_recording = true;
    for (uint32_t place = span.first; place <= span.last; place++) {
        g_ptr_array_extend_and_steal(flow->waiting[location_at(flow, place)],
                                     saved->pdata[place - span.first]);
    }
}

void flow_interpret(Analysis *analysis, RoutineId routine) {
    const Flow *flow = analysis->flow;
    LocationId entry = program_routine(flow->program, routine)->entry;
    analysis->is_recording = true;
    for (guint i = 0; i < analysis->entries[routine]->len; i++) {
        State *state = state_copy(bag_at(analysis->entries[routine], i));
        interference_apply(analysis, state, entry);
        deliver(analysis, state, entry, false);
    }
    for (uint32_t place = flow->starts[routine]; place < flow->starts[routine + 1];) {
        Span span = span_from(flow, place);
        if (is_head(flow, location_at(flow, place))) {
            iterate(analysis, span);
        }
        sweep(analysis, span);
        place = span.last + 1;
    }
}
