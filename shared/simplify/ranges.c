/* Each thread is followed alone. Where another can write a shared variable, its range takes in all
 * that is written to it while there are several threads. That grows in turn, so the whole is
 * repeated until it stands still. */
#include "shared/simplify/ranges.h"

#include "shared/program/liveness.h"
#include "shared/simplify/awaited.h"
#include "shared/simplify/cases.h"
#include "shared/simplify/edit.h"
#include "shared/simplify/landmarks.h"
#include "shared/simplify/preset.h"
#include "shared/simplify/sharing.h"

enum {
    /* Ranges for locations times shared variables. Variables beyond this have one range for all. */
    MAX_SHARED_CELLS = 200000,
    /* Growth round a loop is first taken as it is, then up to landmarks, then without bound. */
    EXACT_ROUNDS = 2,
    LANDMARK_ROUNDS = 12,
    /* After these rounds of the whole, other threads are taken to write anything. */
    MAX_ROUNDS = 16,
    /* A routine that is started again after its join feeds itself, so a join heeds it only so
       often. */
    MAX_JOIN_VISITS = 8,
};

static const Interval NOTHING = {NUMBER_MAX, NUMBER_MIN};

typedef struct {
    Term term;
    uint32_t slot;    /* of a followed shared variable, else NO_ID */
    bool is_followed; /* from location to location */
    Interval overall;
    Interval foreign;  /* what other threads write; everything that it holds if not followed */
    Interval assigned; /* by the step in hand, if `stamp` is current */
    uint32_t stamp, read_stamp;
} Tracked;

typedef struct {
    Interval *cells; /* for the followed shared variables, then for the live locals */
    uint32_t rounds;
    uint32_t join_count; /* how often the awaited end has made it due */
    uint32_t last_sweep; /* in which it was visited */
    bool is_reached, is_due;
} State;

struct Ranges {
    const Program *program;
    bool trusts_variables;
    Order order;
    Sharing *sharing;
    Liveness *liveness;
    Landmarks *landmarks;
    Valuation *valuation;
    Tracked *variables;
    bool *is_preset;
    LocationId *awaited;
    GArray *shared; /* VariableId, by slot */
    State *states;  /* by location */
    LocationId at;
    uint32_t next_rank, stamp, round, sweep;
    bool needs_round;
};

static Interval declared(const Ranges *ranges, VariableId id) {
    const Variable *variable = program_variable(ranges->program, id);
    return sort_leaf(variable->sort) == SORT_BOOLEAN ? (Interval){0, 1}
                                                     : (Interval){variable->low, variable->high};
}

static Interval clamp(const Ranges *ranges, VariableId id, Interval range) {
    bool is_boolean = sort_leaf(program_variable(ranges->program, id)->sort) == SORT_BOOLEAN;
    Interval both = interval_meet(range, declared(ranges, id));
    return (ranges->trusts_variables || is_boolean) && !interval_is_empty(both) ? both : range;
}

static Interval read_range(VariableId id, const void *context) {
    const Ranges *ranges = context;
    const Tracked *variable = &ranges->variables[id];
    const Interval *cells = ranges->states[ranges->at].cells;
    if (!variable->is_followed || variable->slot != NO_ID) {
        Interval range = variable->is_followed ? cells[variable->slot] : variable->foreign;
        return interval_is_empty(range) ? interval_everything() : range;
    }
    uint32_t count = 0;
    const VariableId *locals = liveness_at(ranges->liveness, ranges->at, &count);
    uint32_t index = find_id(locals, count, id);
    return index != NO_ID ? cells[ranges->shared->len + index] : interval_everything();
}

static Interval widen(const Ranges *ranges, VariableId id, Interval old, Interval added,
                      uint32_t round) {
    Interval grown = interval_hull(old, added);
    if (round < EXACT_ROUNDS || interval_is_empty(old)) {
        return grown;
    }
    Interval wide = {grown.low < old.low ? NUMBER_MIN : old.low,
                     grown.high > old.high ? NUMBER_MAX : old.high};
    wide = round < LANDMARK_ROUNDS ? landmarks_widen(ranges->landmarks, id, old, grown) : wide;
    /* A step that is never taken may seem to leave the variable's own range. */
    return interval_hull(clamp(ranges, id, wide), grown);
}

static void assign(Ranges *ranges, VariableId id, Interval value, bool has_company) {
    Tracked *variable = &ranges->variables[id];
    variable->assigned = value = clamp(ranges, id, value);
    variable->stamp = ranges->stamp;
    variable->overall = interval_hull(variable->overall, value);
    bool is_foreign = !variable->is_followed || (has_company && variable->slot != NO_ID);
    if (is_foreign && !interval_includes(variable->foreign, value)) {
        variable->foreign = widen(ranges, id, variable->foreign, value, ranges->round);
        ranges->needs_round = true;
    }
}

static Interval start_of(Ranges *ranges, VariableId id) {
    Term initial = program_variable(ranges->program, id)->initial;
    return initial != NULL ? valuation_range(ranges->valuation, initial) : declared(ranges, id);
}

/* Of a variable that the step in hand does not assign. Its guard may have narrowed what it reads.
 */
static Interval range_kept(Ranges *ranges, VariableId id) {
    const Tracked *variable = &ranges->variables[id];
    return variable->read_stamp == ranges->stamp
               ? valuation_range(ranges->valuation, variable->term)
               : read_range(id, ranges);
}

static void make_due(Ranges *ranges, LocationId at) {
    ranges->states[at].is_due = true;
    ranges->next_rank = MIN(ranges->next_rank, ranges->order.rank[at]);
}

/* Brings the state after the step in hand to a location, or a new thread to its entry. */
static void arrive(Ranges *ranges, LocationId to, bool is_new_thread) {
    State *state = &ranges->states[to];
    uint32_t local_count = 0;
    const VariableId *locals = liveness_at(ranges->liveness, to, &local_count);
    uint32_t shared_count = ranges->shared->len;
    bool is_first = !state->is_reached;
    bool goes_back = !is_first && ranges->order.rank[to] <= ranges->order.rank[ranges->at];
    bool has_grown = is_first;
    state->cells = is_first ? g_new(Interval, shared_count + local_count) : state->cells;
    for (uint32_t i = 0; i < shared_count + local_count; i++) {
        bool is_own = i >= shared_count;
        VariableId id =
            is_own ? locals[i - shared_count] : g_array_index(ranges->shared, VariableId, i);
        const Tracked *variable = &ranges->variables[id];
        Interval value = variable->assigned;
        if (variable->stamp != ranges->stamp) {
            value = is_own && is_new_thread ? start_of(ranges, id) : range_kept(ranges, id);
        }
        if (is_first) {
            state->cells[i] = value;
        } else if (!interval_includes(state->cells[i], value)) {
            state->cells[i] =
                widen(ranges, id, state->cells[i], value, goes_back ? state->rounds : 0);
            has_grown = true;
        }
    }
    state->is_reached = true;
    if (has_grown) {
        state->rounds += goes_back;
        make_due(ranges, to);
    }
}

/* The child may run its parent's routine, so the parent's locals must not seem to be assigned. */
static void start_thread(Ranges *ranges, const Step *create) {
    const Routine *routine = program_routine(ranges->program, create->started);
    for (uint32_t i = 0; i < create->assignment_count; i++) {
        if (is_local(ranges->program, create->assignments[i].variable)) {
            ranges->variables[create->assignments[i].variable].stamp = 0;
        }
    }
    for (uint32_t i = 0; i < create->argument_count; i++) {
        assign(ranges, routine->parameters[i],
               valuation_range(ranges->valuation, create->arguments[i]), false);
    }
    arrive(ranges, routine->entry, true);
}

/* What a probe assigns is judged, and so must be in range, but no step follows it. */
static void cover_assignments(Ranges *ranges, const Step *probe) {
    for (uint32_t i = 0; i < probe->assignment_count; i++) {
        Tracked *variable = &ranges->variables[probe->assignments[i].variable];
        variable->overall = interval_hull(
            variable->overall, valuation_range(ranges->valuation, probe->assignments[i].value));
    }
}

/* As in `x := x < 10 ? x + 1 : x`, a variable may be kept in bounds by a test of itself. */
static bool tests_itself(const Ranges *ranges, Assignment assignment) {
    Term value = assignment.value;
    return value->kind == TERM_CHOICE && value->sort == SORT_INTEGER &&
           term_mentions(value->arguments[0], ranges->variables[assignment.variable].term);
}

static Interval range_assigned(Ranges *ranges, Assignment assignment) {
    return tests_itself(ranges, assignment) ? range_by_cases(ranges->valuation, assignment.value)
                                            : valuation_range(ranges->valuation, assignment.value);
}

/* A guard that puts such a value out of bounds must be refuted before it is assumed. */
static bool may_be_taken(Ranges *ranges, const Step *step) {
    bool needs_cases = false;
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        needs_cases |= tests_itself(ranges, step->assignments[i]);
    }
    Valuation *valuation = ranges->valuation;
    return (!needs_cases || range_by_cases(valuation, step->guard).high == 1) &&
           valuation_assume(valuation, step->guard) && valuation_assume(valuation, step->defined);
}

/* The joined thread still stands at its end, so what holds there holds now. False if it cannot. */
static bool meet_joined(Ranges *ranges, const Step *join) {
    const State *own = &ranges->states[join->from];
    const State *end = &ranges->states[ranges->awaited[join->from]];
    bool can_meet = end->is_reached;
    for (uint32_t slot = 0; can_meet && slot < ranges->shared->len; slot++) {
        Tracked *variable = &ranges->variables[g_array_index(ranges->shared, VariableId, slot)];
        variable->assigned = interval_meet(own->cells[slot], end->cells[slot]);
        variable->stamp = ranges->stamp;
        can_meet = !interval_is_empty(variable->assigned);
    }
    return can_meet;
}

static void take_step(Ranges *ranges, const Step *step) {
    Valuation *valuation = ranges->valuation;
    valuation_reset(valuation);
    if (!may_be_taken(ranges, step)) {
        return;
    }
    if (step_is_probe(step)) {
        cover_assignments(ranges, step);
        return;
    }
    ranges->stamp++;
    if (ranges->awaited[step->from] != NO_ID && !meet_joined(ranges, step)) {
        return;
    }
    for (uint32_t i = 0; i < step->read_count; i++) {
        ranges->variables[step->reads[i]].read_stamp = ranges->stamp;
    }
    bool has_company = !sharing_is_alone(ranges->sharing, step->from);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        assign(ranges, step->assignments[i].variable, range_assigned(ranges, step->assignments[i]),
               has_company);
    }
    for (uint32_t i = 0; i < step->result_count; i++) {
        assign(ranges, step->results[i], interval_everything(), has_company);
    }
    arrive(ranges, step->to, false);
    if (step->kind == STEP_CREATE) {
        start_thread(ranges, step);
    }
}

static void visit(Ranges *ranges, LocationId at) {
    const Program *program = ranges->program;
    State *state = &ranges->states[at];
    state->is_due = false;
    state->last_sweep = ranges->sweep;
    ranges->at = at;
    for (uint32_t slot = 0; slot < ranges->shared->len; slot++) {
        VariableId id = g_array_index(ranges->shared, VariableId, slot);
        Interval foreign = ranges->variables[id].foreign;
        if (!interval_includes(state->cells[slot], foreign) &&
            !sharing_is_stable(ranges->sharing, at, id)) {
            state->cells[slot] = interval_hull(state->cells[slot], foreign);
        }
    }
    for (const Step *step = steps_begin(program, at); step < steps_end(program, at); step++) {
        if (!step_is_probe(step) || step->assignment_count > 0) {
            take_step(ranges, step);
        }
    }
}

/* Visits what is due. A join is due again once the end that it awaits has been visited. */
static void visit_due(Ranges *ranges) {
    const Order *order = &ranges->order;
    for (ranges->next_rank = 0; ranges->next_rank < order->count;) {
        ranges->sweep++;
        while (ranges->next_rank < order->count) {
            LocationId at = order->locations[ranges->next_rank++];
            if (ranges->states[at].is_due) {
                visit(ranges, at);
            }
        }
        for (uint32_t i = 0; i < order->count; i++) {
            LocationId at = order->locations[i];
            if (ranges->awaited[at] != NO_ID && ranges->states[at].is_reached &&
                ranges->states[ranges->awaited[at]].last_sweep == ranges->sweep) {
                make_due(ranges, at);
                if (++ranges->states[at].join_count == MAX_JOIN_VISITS) {
                    ranges->awaited[at] = NO_ID;
                }
            }
        }
    }
}

static void run_round(Ranges *ranges) {
    const Order *order = &ranges->order;
    for (VariableId id = 0; ranges->round == MAX_ROUNDS && id < ranges->program->variables->len;
         id++) {
        if (!variable_is_input(program_variable(ranges->program, id))) {
            ranges->variables[id].foreign = clamp(ranges, id, interval_everything());
        }
    }
    for (uint32_t i = 0; i < order->count; i++) {
        State *state = &ranges->states[order->locations[i]];
        state->is_due = state->is_reached;
    }
    ranges->needs_round = false;
    visit_due(ranges);
    ranges->round++;
}

static void choose_followed(Ranges *ranges) {
    const Program *program = ranges->program;
    for (VariableId id = 0; id < program->variables->len; id++) {
        ranges->variables[id] = (Tracked){
            .slot = NO_ID,
            .is_followed = is_local(program, id) && !liveness_is_everywhere(ranges->liveness, id),
            .overall = NOTHING,
            .foreign = NOTHING};
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        for (uint32_t i = 0; i < step->write_count; i++) {
            Tracked *variable = &ranges->variables[step->writes[i]];
            if (is_shared(program, step->writes[i]) && !variable->is_followed &&
                (size_t)(ranges->shared->len + 1) * ranges->order.count <= MAX_SHARED_CELLS) {
                variable->is_followed = true;
                variable->slot = ranges->shared->len;
                g_array_append_val(ranges->shared, step->writes[i]);
            }
        }
    }
}

bool ranges_need_start(const Ranges *ranges, VariableId id) {
    const Variable *variable = program_variable(ranges->program, id);
    if (ranges->is_preset[id] && !ranges->variables[id].is_followed) {
        return false;
    }
    if (variable->kind != VARIABLE_LOCAL) {
        return true;
    }
    const Routine *routine = program_routine(ranges->program, variable->routine);
    bool is_passed = false;
    for (uint32_t i = 0; variable->routine != 0 && i < routine->parameter_count; i++) {
        is_passed |= routine->parameters[i] == id;
    }
    return !is_passed && liveness_has(ranges->liveness, routine->entry, id);
}

static void start_program(Ranges *ranges) {
    const Program *program = ranges->program;
    for (VariableId id = 0; id < program->variables->len; id++) {
        if (ranges_need_start(ranges, id)) {
            assign(ranges, id, start_of(ranges, id), false);
        }
    }
    arrive(ranges, program_routine(program, 0)->entry, true);
}

Ranges *ranges_new(const Program *program, bool trusts_variables) {
    Ranges *ranges = g_new(Ranges, 1);
    *ranges = (Ranges){.program = program,
                       .trusts_variables = trusts_variables,
                       .order = order_of(program),
                       .sharing = sharing_new(program),
                       .liveness = liveness_new_rough(program, true),
                       .landmarks = landmarks_new(program),
                       .variables = g_new(Tracked, program->variables->len),
                       .is_preset = find_preset(program),
                       .shared = g_array_new(FALSE, FALSE, sizeof(VariableId)),
                       .states = g_new0(State, program->locations->len),
                       .stamp = 1};
    ranges->awaited = find_awaited(program, sharing_overlap(ranges->sharing));
    choose_followed(ranges);
    for (VariableId id = 0; id < program->variables->len; id++) {
        ranges->variables[id].term = program_term(program, id);
    }
    ranges->valuation = valuation_new(read_range, ranges);
    start_program(ranges);
    do {
        run_round(ranges);
    } while (ranges->needs_round);
    return ranges;
}

void ranges_free(Ranges *ranges) {
    for (LocationId id = 0; id < ranges->program->locations->len; id++) {
        g_free(ranges->states[id].cells);
    }
    order_clear(&ranges->order);
    sharing_free(ranges->sharing);
    liveness_free(ranges->liveness);
    landmarks_free(ranges->landmarks);
    valuation_free(ranges->valuation);
    g_free(ranges->variables);
    g_free(ranges->is_preset);
    g_free(ranges->awaited);
    g_array_unref(ranges->shared);
    g_free(ranges->states);
    g_free(ranges);
}

Valuation *ranges_at(Ranges *ranges, LocationId at) {
    ranges->at = at;
    valuation_reset(ranges->valuation);
    return ranges->states[at].is_reached ? ranges->valuation : NULL;
}

Interval ranges_overall(const Ranges *ranges, VariableId variable) {
    return ranges->variables[variable].overall;
}
