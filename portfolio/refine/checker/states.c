/* A state has a turn for some of its threads, and a turn has an edge for each of the thread's
 * moves. Every edge keeps three things true: the predicates that are known hold, no alarm is on,
 * and a bad run that starts with a sleeper has been dealt with elsewhere. */
#include <string.h>

#include "portfolio/refine/checker/audit.h"

static const PredicateSet nothing;

/* The predicates none of whose variables the action assigns. */
static const PredicateSet *frame_of(Audit *audit, const Action *action) {
    PredicateSet *frame = g_hash_table_lookup(audit->frames, action);
    if (frame != NULL) {
        return frame;
    }
    frame = g_new0(PredicateSet, 1);
    g_hash_table_insert(audit->frames, (gpointer)action, frame);
    for (guint number = 0; number < audit->predicates->len; number++) {
        bool is_touched = false;
        for (uint32_t i = 0; !is_touched && i < action->transition.update_count; i++) {
            is_touched = term_mentions(audit->predicates->pdata[number],
                                       action->transition.updates[i].variable);
        }
        if (!is_touched) {
            predicate_set_add(frame, number);
        }
    }
    return frame;
}

static bool all_hold_after(Audit *audit, const PredicateSet *before, const Action *action,
                           const PredicateSet *after) {
    const PredicateSet *frame = frame_of(audit, action);
    uint16_t list[MAX_PREDICATES];
    for (unsigned i = 0, count = predicate_set_list(after, list); i < count; i++) {
        bool is_kept = predicate_set_has(before, list[i]) && predicate_set_has(frame, list[i]);
        if (!is_kept && !triple_is_claimed(audit, before, action, list[i])) {
            return false;
        }
    }
    return true;
}

/* The alarm was off before the action, even on the lowest level, and the action cannot turn it on.
 * Twins may have changed places, so their alarms are not the same ones. */
static bool stays_off(Audit *audit, const Listed *from, const Action *action, const Action *alarm) {
    bool was_there = false;
    for (uint32_t i = 0; i < from->control->alarm_count; i++) {
        was_there |= from->control->alarms[i] == alarm;
    }
    return was_there && (alarm->threads & audit->twins.all) == 0 &&
           pair_is_claimed(audit, from->known, action, alarm, audit->lowest_level);
}

/* `from` is NULL for the start action. */
static bool alarms_are_off(Audit *audit, const Listed *from, const Action *action,
                           const Control *control, const PredicateSet *after) {
    for (uint32_t i = 0; i < control->alarm_count; i++) {
        const Action *alarm = control->alarms[i];
        if (!(from != NULL && stays_off(audit, from, action, alarm)) &&
            !triple_is_claimed(audit, after, alarm, NO_ID)) {
            return false;
        }
    }
    return true;
}

const char *start_fault(Audit *audit) {
    Listed *first = &g_array_index(audit->states, Listed, 0);
    Edge start = controls_start(audit->controls);
    first->control = start.target;
    if (first->asleep[LEVEL_CONCRETE] != 0) {
        return "a thread is asleep at the start";
    }
    if (!all_hold_after(audit, &nothing, start.action, first->known)) {
        return "a predicate need not hold at the start";
    }
    return alarms_are_off(audit, NULL, start.action, start.target, first->known)
               ? NULL
               : "the first state may be bad";
}

/* The way through one state's turns. */
typedef struct {
    const Listed *from;
    ThreadSet covered[LEVEL_COUNT]; /* asleep, or done with an earlier turn */
    Level turn_level;               /* the highest among the edges of the present turn */
} Visit;

static bool thread_can_pass(Audit *audit, const Listed *from, const Action *step, unsigned thread,
                            Level level) {
    const GPtrArray *actions = actions_at(audit->actions, thread, from->control->locations[thread]);
    for (guint i = 0; i < actions->len; i++) {
        const Action *sleeper = actions->pdata[i];
        if (sleeper->kind == ACTION_MOVE &&
            !pair_is_claimed(audit, from->known, step, sleeper, level)) {
            return false;
        }
    }
    return true;
}

/* A thread may sleep after the step if it can be swapped back to where it is covered. A swap on one
 * level leaves a run of that level, so the thread must be covered on it; and it cannot be made in a
 * run that is more abstract. This is what keeps the two relations from being simply united. */
static bool may_sleep(Audit *audit, const Visit *visit, const Action *step, const Listed *target) {
    const Listed *from = visit->from;
    ThreadSet passed = 0;
    for (Level level = audit->lowest_level; level < LEVEL_COUNT; level++) {
        bool is_wanted = level <= target->level && target->asleep[LEVEL_CONCRETE] != 0;
        for (ThreadSet rest = is_wanted ? visit->covered[level] & ~passed : 0; rest;) {
            unsigned thread = thread_set_take(&rest);
            passed |= thread_can_pass(audit, from, step, thread, level) ? thread_set_of(thread) : 0;
        }
        if (target->asleep[level] & ~twins_follow(&audit->twins, passed, from->control->locations,
                                                  target->control->locations)) {
            return false;
        }
    }
    return true;
}

static const char *edge_fault(Audit *audit, Visit *visit, Edge *edge, json_t *listed) {
    const Listed *from = visit->from;
    if (json_is_null(listed)) {
        return triple_is_claimed(audit, from->known, edge->action, NO_ID)
                   ? NULL
                   : "a move that has no edge may be possible";
    }
    json_int_t set = 0;
    json_int_t number = 0;
    if (json_unpack(listed, "[II!]", &set, &number) != 0 || set < 0 || set >= audit->sets->len ||
        number < 0 || number >= audit->states->len) {
        return "an edge is missing or malformed";
    }
    const PredicateSet *after = &g_array_index(audit->sets, PredicateSet, set);
    Listed *target = &g_array_index(audit->states, Listed, number);
    Control *control = controls_follow(audit->controls, from->control, edge);
    target->control = target->control != NULL ? target->control : control;
    visit->turn_level = MAX(visit->turn_level, target->level);
    if (memcmp(target->control->locations, control->locations,
               control->slot_count * sizeof(LocationId)) != 0 ||
        target->level > from->level || !predicate_set_is_within(target->known, after)) {
        return "an edge leads to a state that does not fit it";
    }
    if (!all_hold_after(audit, from->known, edge->action, after)) {
        return "a predicate need not hold after a move";
    }
    if (!alarms_are_off(audit, from, edge->action, control, after)) {
        return "a move may lead to a bad state";
    }
    return may_sleep(audit, visit, edge->action, target) ? NULL
                                                         : "a thread sleeps on without a reason";
}

static const char *turn_fault(Audit *audit, Visit *visit, const json_t *turn) {
    const Control *control = visit->from->control;
    const json_t *first = json_array_get(turn, 0);
    json_int_t thread = json_is_integer(first) ? json_integer_value(first) : -1;
    if (thread < 0 || thread >= MAX_THREADS ||
        !thread_set_has(control->unfinished, (unsigned)thread)) {
        return "a turn is for a thread that is not there";
    }
    size_t next = 1;
    visit->turn_level = LEVEL_ABSTRACT;
    for (Edge *edge = control->edges; edge < control->edges + control->edge_count; edge++) {
        const char *fault = action_thread(edge->action) == thread
                                ? edge_fault(audit, visit, edge, json_array_get(turn, next++))
                                : NULL;
        if (fault != NULL) {
            return fault;
        }
    }
    /* What one twin can do, another at the same place can do too, and no more. */
    ThreadSet done = twins_follow(&audit->twins, thread_set_of((unsigned)thread),
                                  control->locations, control->locations);
    for (Level level = visit->turn_level; level < LEVEL_COUNT; level++) {
        visit->covered[level] |= done;
    }
    return next == json_array_size(turn) ? NULL : "a turn has too many edges";
}

const char *state_fault(Audit *audit, const Listed *state) {
    if (state->control == NULL) {
        return "no earlier state leads to it";
    }
    Visit visit = {state, {state->asleep[LEVEL_ABSTRACT], state->asleep[LEVEL_CONCRETE]}, 0};
    for (size_t i = 0; i < json_array_size(state->turns); i++) {
        const char *fault = turn_fault(audit, &visit, json_array_get(state->turns, i));
        if (fault != NULL) {
            return fault;
        }
    }
    return others_may_be_left_out(audit, state, visit.covered[state->level])
               ? NULL
               : "a thread is left out without a reason";
}
