/* Freedom from deadlock, in two cases.
 *
 * If the first thread never waits and never finishes, it is always running or stopped.
 *
 * If threads wait only for locks, each of which is free unless a thread holds it, then a thread in
 * a deadlock waits for a holder that is finished or waits itself. So it is enough that no thread
 * finishes with a lock, and that locks are taken in an order without cycles. A thread may also
 * wait, without a lock, for a child that no other joins: children are younger, so that makes no
 * cycle. The first thread may wait for any thread that exists, since none can join it. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"
#include "portfolio/modular/joins.h"

static bool may_wait(const Analysis *analysis, const Step *step, const bool *settled) {
    return analysis->reached[step->from]->len > 0 &&
           (step->kind == STEP_JOIN || (step->kind == STEP_BLOCKED && !settled[step->id]));
}

static bool first_thread_may_rest(const Analysis *analysis, const bool *settled) {
    const Program *program = analysis->program;
    for (LocationId id = 0; id < program->locations->len; id++) {
        const Location *location = program_location(program, id);
        if (location->routine != 0 || analysis->reached[id]->len == 0) {
            continue;
        }
        bool rests = location->kind == LOCATION_FINISHED;
        for (uint32_t i = 0; i < location->step_count; i++) {
            rests |= may_wait(analysis, program_step(program, location->first_step + i), settled);
        }
        if (rests) {
            return true;
        }
    }
    return false;
}

/* The cell that must be held by someone while the probe is on in this state, or NULL. */
static Term awaited_cell(const Analysis *analysis, const State *state, const Action *probe) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    collect_cells(probe->guard, cells);
    g_ptr_array_extend(cells, probe->reads, NULL, NULL);
    for (guint i = 0; i < cells->len; i++) {
        Term cell = cells->pdata[i];
        Term lock = cell_array(cell);
        if (lock == NULL || cell->sort != SORT_INTEGER ||
            !claims_admit(analysis->claims, lock, CLAIM_LOCK)) {
            continue;
        }
        const Resource *resource = claims_resource(analysis->claims, lock);
        Term is_free = term_equal(cell, term_integer(resource->free_value));
        if (!resource->may_be_ownerless && (!resource->starts_taken || (state->claims & COMPANY)) &&
            facts_refute(state->facts, term_and(probe->guard, is_free),
                         analysis->effort->proof_depth)) {
            return cell;
        }
    }
    return NULL;
}

/* That the claim's keys come before the indices of a cell of its resource, as words do. */
static Term comes_before(const Claim *claim, Term cell) {
    Term before = term_false();
    for (unsigned i = claim->key_count; i-- > 0; cell = cell->arguments[0]) {
        Term index = cell->arguments[1];
        before = term_or(term_less(claim->keys[i], index),
                         term_and(term_equal(claim->keys[i], index), before));
    }
    return before;
}

/* Waits for ever higher cells of one array make no cycle. */
static bool waits_for_higher(const Analysis *analysis, const State *state, const Action *probe,
                             const Claim *held, Term cell) {
    return held->kind == CLAIM_LOCK && held->resource == cell_array(cell) &&
           facts_refute(state->facts, term_and(probe->guard, term_not(comes_before(held, cell))),
                        analysis->effort->proof_depth + 2);
}

/* For each claim, the claims that its holder may wait for. */
typedef struct {
    ClaimSet later[MAX_CLAIMS];
    ClaimSet awaited;
} Order;

static bool note_wait(Analysis *analysis, const Action *probe, Order *order) {
    const Bag *reached = analysis->reached[probe->step->from];
    for (guint i = 0; i < reached->len; i++) {
        g_autoptr(State) state = transfer_prepare(analysis, bag_at(reached, i), probe);
        Term cell = awaited_cell(analysis, state, probe);
        if (cell == NULL) {
            return false;
        }
        ClaimSet all = UINT64_MAX >> (MAX_CLAIMS - analysis->claims->count);
        ClaimSet wanted = claims_select(analysis->claims, all, CLAIM_LOCK, cell_array(cell));
        order->awaited |= wanted;
        for (ClaimSet held = bag_at(reached, i)->claims; held != 0; held &= held - 1) {
            const Claim *claim = claims_first(analysis->claims, held);
            if (!waits_for_higher(analysis, state, probe, claim, cell)) {
                order->later[__builtin_ctzll(held)] |= wanted;
            }
        }
    }
    return true;
}

/* Removes the claims whose holders wait for none that is left; a cycle stays. */
static bool has_cycle(const Order *order) {
    ClaimSet left = order->awaited;
    for (ClaimSet before = 0; before != left;) {
        before = left;
        for (ClaimSet rest = left; rest != 0; rest &= rest - 1) {
            left &=
                (order->later[__builtin_ctzll(rest)] & left) == 0 ? ~claims_only_first(rest) : left;
        }
    }
    return left != 0;
}

static ClaimSet held_at(const Analysis *analysis, LocationId location) {
    ClaimSet held = 0;
    for (guint i = 0; i < analysis->reached[location]->len; i++) {
        held |= bag_at(analysis->reached[location], i)->claims;
    }
    return held;
}

static bool is_reachable_without(const Program *program, LocationId goal, StepId barred) {
    g_autofree bool *is_seen = g_new0(bool, program->locations->len);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(LocationId));
    g_array_append_val(open,
                       program_routine(program, program_location(program, goal)->routine)->entry);
    for (guint next = 0; next < open->len; next++) {
        LocationId at = g_array_index(open, LocationId, next);
        const Location *location = program_location(program, at);
        for (uint32_t i = 0; !is_seen[at] && i < location->step_count; i++) {
            const Step *step = program_step(program, location->first_step + i);
            if (!step_is_probe(step) && step->id != barred) {
                g_array_append_val(open, step->to);
            }
        }
        is_seen[at] = true;
    }
    return is_seen[goal];
}

static bool step_matches_join(const Program *program, const Step *create, const Step *join) {
    bool matches = joins_match_results(program, create, join);
    for (uint32_t i = 0; matches && i < join->thread_id_length; i++) {
        matches =
            term_is_constant(join->thread_id[i]) && create->thread_id[i] == join->thread_id[i];
    }
    return matches;
}

/* Whether the thread that the join waits for certainly exists: the joiner has made it, and every
 * other join takes some other thread, as those that are `certain` do. */
static bool awaits_own_child(const Analysis *analysis, const Step *join, const bool *certain) {
    const Program *program = analysis->program;
    StepId create = overlap_joined(analysis->overlap, join);
    if (create == NO_ID || program_location(program, join->from)->is_in_loop ||
        is_reachable_without(program, join->from, create) ||
        !step_matches_join(program, program_step(program, create), join)) {
        return false;
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *other = program_step(program, id);
        if (other->kind != STEP_JOIN || other == join || certain[id]) {
            continue;
        }
        StepId taken = overlap_joined(analysis->overlap, other);
        if (taken == NO_ID || taken == create) {
            return false;
        }
    }
    return true;
}

bool deadlock_is_possible(Analysis *analysis, const bool *settled) {
    if (!first_thread_may_rest(analysis, settled)) {
        return false;
    }
    g_autofree bool *certain = joins_find_certain(analysis->model);
    Order order = {0};
    ClaimSet kept = 0;
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        const Action *action = &analysis->model->actions[id];
        if (!may_wait(analysis, action->step, settled)) {
            continue;
        }
        bool is_join = action->step->kind == STEP_JOIN;
        if (is_join ? !certain[id] && !awaits_own_child(analysis, action->step, certain)
                    : !note_wait(analysis, action, &order)) {
            return true;
        }
        kept |= is_join ? held_at(analysis, action->step->from) : 0;
    }
    return has_cycle(&order) || (kept & order.awaited) != 0;
}
