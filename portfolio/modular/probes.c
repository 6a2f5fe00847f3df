/* Which probes the states of a finished analysis rule out. */
#include "portfolio/modular/analysis.h"

/* An access that a thread may be about to make. */
typedef struct {
    const Action *action;
    const State *reached;
    State *own, *foreign; /* with the guard assumed; NULL until they are needed */
} Attempt;

static bool may_be_on(Analysis *analysis, const Action *action) {
    const Bag *reached = analysis->reached[action->step->from];
    for (guint i = 0; i < reached->len; i++) {
        g_autoptr(State) state = transfer_prepare(analysis, bag_at(reached, i), action);
        if (analysis_is_exhausted(analysis) ||
            !facts_refute(state->facts, action->guard, analysis->effort->proof_depth + 2)) {
            return true;
        }
    }
    return false;
}

static void prepare(Analysis *analysis, Attempt *attempt) {
    if (attempt->own == NULL) {
        attempt->own = transfer_prepare(analysis, attempt->reached, attempt->action);
        invariants_sample(analysis, attempt->own, UINT64_MAX);
        conjectures_sample(analysis, attempt->own, NULL);
        claims_assume(analysis->claims, attempt->own, UINT64_MAX);
        facts_assume(attempt->own->facts, attempt->action->guard);
        attempt->foreign =
            state_new(foreign_facts(analysis->model, attempt->own->facts), attempt->own->claims);
    }
}

static bool may_race(Analysis *analysis, Attempt *first, Attempt *second) {
    const Access *own = &first->action->access;
    Access other = second->action->access;
    if ((!own->is_write && !other.is_write) || (own->is_atomic && other.is_atomic) ||
        !analysis_may_meet(analysis, first->action->step->from, first->reached->claims,
                           second->action->step->from, second->reached->claims)) {
        return false;
    }
    other.object = foreign_term(analysis->model, other.object);
    other.offset = foreign_term(analysis->model, other.offset);
    other.size = foreign_term(analysis->model, other.size);
    Term parts[] = {access_conflict(own, &other),
                    claims_secrecy(analysis->claims, first->reached->claims, false, other.object),
                    claims_secrecy(analysis->claims, second->reached->claims, true, own->object)};
    Term conflict = term_all(G_N_ELEMENTS(parts), parts);
    if (term_is_false(conflict) || analysis_is_exhausted(analysis)) {
        return !term_is_false(conflict);
    }
    prepare(analysis, first);
    prepare(analysis, second);
    g_autoptr(Facts) both = analysis_conjoin(analysis, first->own, second->foreign);
    return !analysis_excludes(analysis, both, conflict);
}

static void clear_attempt(void *pointer) {
    Attempt *attempt = pointer;
    g_clear_pointer(&attempt->own, state_free);
    g_clear_pointer(&attempt->foreign, state_free);
}

static int compare_regions(const void *left, const void *right) {
    uint32_t first = ((const Attempt *)left)->action->access.region;
    uint32_t second = ((const Attempt *)right)->action->access.region;
    return (first > second) - (first < second);
}

/* Takes the attempts of accesses that count as settled, and takes that back for each that may race.
 */
static void find_races(Analysis *analysis, GArray *attempts, bool *settled) {
    g_array_sort(attempts, compare_regions);
    for (guint i = 0; i < attempts->len; i++) {
        Attempt *first = &g_array_index(attempts, Attempt, i);
        for (guint j = i; j < attempts->len; j++) {
            Attempt *second = &g_array_index(attempts, Attempt, j);
            if (compare_regions(first, second) != 0) {
                break;
            }
            bool *flags[] = {&settled[first->action->step->id], &settled[second->action->step->id]};
            if ((*flags[0] || *flags[1]) && may_race(analysis, first, second)) {
                *flags[0] = false;
                *flags[1] = false;
            }
        }
        clear_attempt(first);
    }
}

void probes_settle(Analysis *analysis, bool *settled) {
    g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof(Attempt));
    bool keeps_blocks = anchors_hold(analysis);
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        const Action *action = &analysis->model->actions[id];
        settled[id] |= keeps_blocks && action->aftermath != NULL;
        if (settled[id] || !step_is_probe(action->step)) {
            continue;
        }
        const Bag *reached = analysis->reached[action->step->from];
        settled[id] = action->step->kind == STEP_ACCESS || !may_be_on(analysis, action);
        for (guint i = 0; action->step->kind == STEP_ACCESS && i < reached->len; i++) {
            if ((bag_at(reached, i)->claims & COMPANY) != 0) {
                Attempt attempt = {.action = action, .reached = bag_at(reached, i)};
                g_array_append_val(attempts, attempt);
            }
        }
    }
    find_races(analysis, attempts, settled);
}
