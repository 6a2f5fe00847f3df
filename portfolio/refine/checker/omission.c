/* A state may leave threads out if the others hold a weakly persistent membrane: a set of *members*
 * such that every bad run has a step of one, and the first such step can be swapped to the front.
 */
#include "portfolio/reduction/independence.h"
#include "portfolio/refine/checker/audit.h"

/* The worst that a thread, with those that it creates, can do while a member stands still. */
typedef enum { FUTURE_UNKNOWN, FUTURE_QUIET, FUTURE_ALARM, FUTURE_CONFLICT } Future;

/* A *place* is the list of a thread's actions at a location. */
static const GPtrArray *place_of(Audit *audit, const Control *control, unsigned thread) {
    return actions_at(audit->actions, thread, control->locations[thread]);
}

typedef struct {
    Audit *audit;
    Level level;
    unsigned member;
    const GPtrArray *member_place;
    GPtrArray *queue; /* places */
    GHashTable *seen;
} Walk;

/* The swap is made in some later state, so it may rest on no predicate. */
static bool member_can_pass(const Walk *walk, const Action *move) {
    static const PredicateSet nothing;
    for (guint i = 0; i < walk->member_place->len; i++) {
        const Action *own = walk->member_place->pdata[i];
        if (own->kind != ACTION_BLOCKED &&
            !pair_is_claimed(walk->audit, &nothing, move, own, walk->level)) {
            return false;
        }
    }
    return true;
}

static void walk_to(Walk *walk, unsigned thread, LocationId location) {
    gpointer place = (gpointer)actions_at(walk->audit->actions, thread, location);
    if (g_hash_table_add(walk->seen, place)) {
        g_ptr_array_add(walk->queue, place);
    }
}

static Future follow(Walk *walk, const Action *action) {
    const Step *step = action->step;
    if (action->kind != ACTION_MOVE) {
        bool is_quiet = action->kind == ACTION_BLOCKED ||
                        (action->kind == ACTION_FAIL && !walk->audit->is_watched[step->id]);
        return is_quiet ? FUTURE_QUIET : FUTURE_ALARM;
    }
    /* A member that stands still is not finished, so it is neither joined nor replaced. */
    if (thread_set_has(action_partners(action), walk->member)) {
        return FUTURE_QUIET;
    }
    walk_to(walk, action_thread(action), step->to);
    if (step->kind == STEP_CREATE) {
        walk_to(walk, thread_set_first(action_partners(action)),
                program_routine(walk->audit->program, step->started)->entry);
    }
    return member_can_pass(walk, action) ? FUTURE_QUIET : FUTURE_CONFLICT;
}

/* The futures that are known beside a member's place, by the other thread's place. */
static GHashTable *futures_beside(Audit *audit, Level level, const GPtrArray *place) {
    GHashTable *futures = g_hash_table_lookup(audit->futures[level], place);
    if (futures == NULL) {
        futures = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(audit->futures[level], (gpointer)place, futures);
    }
    return futures;
}

static Future future_of(Audit *audit, const Listed *state, unsigned member, unsigned other) {
    const GPtrArray *member_place = place_of(audit, state->control, member);
    const GPtrArray *start = place_of(audit, state->control, other);
    GHashTable *futures = futures_beside(audit, state->level, member_place);
    if (g_hash_table_contains(futures, start)) {
        return (Future)GPOINTER_TO_UINT(g_hash_table_lookup(futures, start));
    }
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Walk walk = {audit, state->level, member, member_place, queue, seen};
    walk_to(&walk, other, state->control->locations[other]);
    Future worst = FUTURE_QUIET;
    for (guint next = 0; next < queue->len && worst != FUTURE_CONFLICT; next++) {
        const GPtrArray *place = queue->pdata[next];
        Future known = (Future)GPOINTER_TO_UINT(g_hash_table_lookup(futures, place));
        worst = MAX(worst, known);
        for (guint i = 0; known == FUTURE_UNKNOWN && i < place->len; i++) {
            Future future = follow(&walk, place->pdata[i]);
            worst = MAX(worst, future);
        }
    }
    g_hash_table_insert(futures, (gpointer)start, GUINT_TO_POINTER(worst));
    return worst;
}

/* Those of `others` whose future beside the member is at least that bad. */
static ThreadSet with_future(Audit *audit, const Listed *state, unsigned member, ThreadSet others,
                             Future least) {
    ThreadSet found = 0;
    while (others) {
        unsigned other = thread_set_take(&others);
        found |= future_of(audit, state, member, other) >= least ? thread_set_of(other) : 0;
    }
    return found;
}

bool *variables_of_alarms(const Program *program) {
    bool *is_read = g_new0(bool, program->variables->len);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        bool may_alarm =
            step_is_probe(step) ||
            (step->kind == STEP_CREATE && !term_is_true(term_and(step->guard, step->defined)));
        for (uint32_t i = 0; may_alarm && i < step->read_count; i++) {
            is_read[step->reads[i]] =
                program_variable(program, step->reads[i])->kind == VARIABLE_SHARED;
        }
    }
    return is_read;
}

/* It turns no other thread's alarm off, and no run has infinitely many such steps in a row. */
static bool is_harmless(const Audit *audit, const Step *step) {
    for (uint32_t i = 0; i < step->write_count; i++) {
        if (audit->is_read_by_alarm[step->writes[i]]) {
            return false;
        }
    }
    return step->kind != STEP_JOIN && !order_ends_round(audit->order, step->id) &&
           !step_touches_atomic_location(audit->program, step);
}

/* A thread that has no probe here, and can always take a harmless step. A bad run stays bad when it
 * is prolonged by such steps, so only the runs matter at whose end no free thread can move. */
static bool is_free(const Audit *audit, const GPtrArray *place) {
    Term can_move = term_false();
    for (guint i = 0; i < place->len; i++) {
        const Action *action = place->pdata[i];
        if (action->kind != ACTION_MOVE) {
            return false;
        }
        if (is_harmless(audit, action->step)) {
            can_move = term_or(can_move, term_and(action->step->guard, action->step->defined));
        }
    }
    return term_is_true(can_move);
}

static bool may_wait(const Program *program, LocationId id) {
    const Location *location = program_location(program, id);
    for (uint32_t i = 0; i < location->step_count; i++) {
        StepKind kind = program_step(program, location->first_step + i)->kind;
        if (kind == STEP_BLOCKED || kind == STEP_JOIN) {
            return true;
        }
    }
    return false;
}

/* Whether the other threads may bring about a bad state while all members stand still. */
static bool may_fail_without(Audit *audit, const Listed *state, ThreadSet members) {
    ThreadSet alarming = state->control->unfinished & ~members;
    bool may_deadlock = audit->watches_deadlock;
    while (members) {
        unsigned member = thread_set_take(&members);
        if (is_free(audit, place_of(audit, state->control, member))) {
            return false;
        }
        alarming = with_future(audit, state, member, alarming, FUTURE_ALARM);
        may_deadlock &= may_wait(audit->program, state->control->locations[member]);
    }
    return alarming != 0 || may_deadlock;
}

bool others_may_be_left_out(Audit *audit, const Listed *state, ThreadSet covered) {
    const Control *control = state->control;
    /* A thread that has no move here needs no turn. */
    ThreadSet members = control->unfinished;
    for (uint32_t i = 0; i < control->edge_count; i++) {
        members &= covered | ~control->edges[i].action->threads;
    }
    if (members == control->unfinished) {
        return true;
    }
    /* Shrinks to the greatest set that no thread outside it conflicts with. */
    for (ThreadSet before = control->unfinished; members != before;) {
        before = members;
        for (ThreadSet rest = members; rest;) {
            unsigned member = thread_set_take(&rest);
            if (with_future(audit, state, member, control->unfinished & ~members,
                            FUTURE_CONFLICT)) {
                members &= ~thread_set_of(member);
            }
        }
    }
    return !may_fail_without(audit, state, members);
}
