/* Locks, known by what they do: a thread holds a cell from the step that finds it free and leaves
 * it otherwise. No other can take it meanwhile, unless someone else frees it, which is an offence.
 */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

enum { MAX_HELD_CELLS = 4 };

static Term with_value(Term term, Term cell, Number value) {
    return replace_part(term, cell, term_integer(value));
}

/* Whether the step tests the cell, and takes it if it has this value. Mere counting is no test. */
static bool may_take(const Action *action, Term cell, Term value, Number free_value) {
    Term guard = with_value(action->test, cell, free_value);
    Term taken = with_value(value, cell, free_value);
    if (term_is_false(guard) || taken == term_integer(free_value)) {
        return false;
    }
    if (term_is_false(replace_part(action->test, cell, taken))) {
        return true;
    }
    bool is_read = has_part(value, cell);
    for (guint i = 0; i < action->values->len; i++) {
        Term other = action->values->pdata[i];
        is_read |= sort_dimensions(other->sort) == 0 && has_part(other, cell);
    }
    return is_read && free_value == 0 && (value->kind == TERM_CHOICE || term_is_constant(value)) &&
           replace_part(value, cell, taken) == taken;
}

static void consider(Analysis *analysis, const Action *action, Term variable, Number free_value) {
    if (!model_is_shared(analysis->model, variable) ||
        model_variable(analysis->model, variable)->role != ROLE_NONE ||
        sort_dimensions(variable->sort) > MAX_KEYS ||
        claims_admit(analysis->claims, variable, CLAIM_LOCK) ||
        !g_ptr_array_find(action->reads, variable, NULL)) {
        return;
    }
    Term value = action_value(action, variable);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    collect_written_cells(variable, value, cells);
    for (guint i = 0; i < cells->len; i++) {
        if (may_take(action, cells->pdata[i], same_cell_of(value, cells->pdata[i]), free_value)) {
            Resource *resource = claims_resource(analysis->claims, variable);
            resource->admits[CLAIM_LOCK] = true;
            resource->free_value = free_value;
            Term initial = model_variable(analysis->model, variable)->initial;
            resource->starts_taken =
                initial == NULL ||
                cell_at(initial, analysis->claims->offended) != term_integer(free_value);
            g_ptr_array_add(analysis->locks, (gpointer)variable);
            return;
        }
    }
}

/* A mutex is free at 0, and a binary semaphore at 1. */
void locks_find(Analysis *analysis) {
    for (Number free_value = 0; free_value <= 1; free_value++) {
        for (StepId id = 0; id < analysis->program->steps->len; id++) {
            const Action *action = &analysis->model->actions[id];
            for (guint i = 0; i < action->targets->len; i++) {
                consider(analysis, action, action->targets->pdata[i], free_value);
            }
        }
    }
}

Term locks_is_free(const Analysis *analysis, Term lock, Term value) {
    return term_equal(value, term_integer(claims_resource(analysis->claims, lock)->free_value));
}

static void grant(const Analysis *analysis, State *state, Term lock, Term cell) {
    Term keys[MAX_KEYS] = {0};
    for (unsigned i = sort_dimensions(lock->sort); i-- > 0; cell = cell->arguments[0]) {
        keys[i] = cell->arguments[1];
    }
    for (unsigned slot = 0; slot < (keys[0] == NULL ? 1 : MAX_HELD_CELLS); slot++) {
        ClaimSet claim = claims_intern(analysis->claims, CLAIM_LOCK, lock, slot);
        if ((state->claims & claim) == 0) {
            claims_grant(analysis->claims, state, claim, keys);
            return;
        }
    }
}

/* Takes the state. */
static void take_cell(Analysis *analysis, State *state, Term lock, Term cell, Term value,
                      Bag *cases) {
    unsigned depth = analysis->effort->proof_depth;
    Term takes = term_and(locks_is_free(analysis, lock, cell),
                          term_not(locks_is_free(analysis, lock, same_cell_of(value, cell))));
    if (mentions_any_index(cell) || facts_refute(state->facts, takes, depth)) {
        g_ptr_array_add(cases, state);
        return;
    }
    if (!facts_imply(state->facts, takes, depth)) {
        State *failed = state_copy(state);
        facts_assume(failed->facts, term_not(takes));
        g_ptr_array_add(cases, failed);
        facts_assume(state->facts, takes);
    }
    grant(analysis, state, lock, cell);
    invariants_enter(analysis, state, lock, cases);
}

void locks_take(Analysis *analysis, State *state, const Action *action, Bag *cases) {
    g_ptr_array_add(cases, state);
    for (guint i = 0; action->shared_mask != 0 && i < action->targets->len; i++) {
        Term lock = action->targets->pdata[i];
        if (!claims_admit(analysis->claims, lock, CLAIM_LOCK)) {
            continue;
        }
        g_autoptr(GPtrArray) cells = g_ptr_array_new();
        collect_written_cells(lock, action->values->pdata[i], cells);
        for (guint j = 0; j < MIN(cells->len, MAX_HELD_CELLS); j++) {
            for (guint left = cases->len; left > 0; left--) {
                take_cell(analysis, g_ptr_array_steal_index(cases, 0), lock, cells->pdata[j],
                          action->values->pdata[i], cases);
            }
        }
    }
}

/* That the cell at Claims.offended is one of those held. */
static Term is_among(const Claims *claims, ClaimSet held) {
    Term among = term_false();
    for (; held != 0; held &= held - 1) {
        const Claim *claim = claims_first(claims, held);
        Term is_same = term_true();
        for (unsigned i = 0; i < claim->key_count; i++) {
            is_same = term_and(is_same, term_equal(claim->keys[i], claims->offended[i]));
        }
        among = term_or(among, is_same);
    }
    return among;
}

static void note_ownerless(Analysis *analysis, Term lock) {
    Resource *resource = claims_resource(analysis->claims, lock);
    analysis->has_changed |= !resource->may_be_ownerless && resource->was_presumed_free;
    resource->may_be_ownerless = true;
}

static ClaimSet give_up_lock(Analysis *analysis, const State *state, const Action *action,
                             Term lock) {
    const Claims *claims = analysis->claims;
    unsigned depth = analysis->effort->proof_depth + 2;
    Term value = action_value(action, lock);
    ClaimSet held = claims_select(claims, state->claims, CLAIM_LOCK, lock);
    ClaimSet lost = 0;
    for (ClaimSet rest = held; rest != 0; rest &= rest - 1) {
        Term is_freed =
            locks_is_free(analysis, lock, cell_at(value, claims_first(claims, rest)->keys));
        lost |= facts_refute(state->facts, is_freed, depth) ? 0 : claims_only_first(rest);
    }
    Term was_free = locks_is_free(analysis, lock, cell_at(lock, claims->offended));
    Term will_be_free = locks_is_free(analysis, lock, cell_at(value, claims->offended));
    Term offence[] = {term_not(was_free), will_be_free, term_not(is_among(claims, held))};
    offences_note(analysis, state, action, CLAIM_LOCK, lock, term_all(3, offence));
    if (analysis->is_recording && (analysis_has(analysis, DETAIL_INVARIANTS) ||
                                   (analysis->program->properties & PROPERTY_NO_DEADLOCK) != 0)) {
        Term orphan[] = {term_or(was_free, is_among(claims, lost)), term_not(will_be_free),
                         term_not(is_among(claims, held & ~lost))};
        if (!facts_refute(state->facts, term_all(3, orphan), depth)) {
            note_ownerless(analysis, lock);
        }
    }
    return lost;
}

/* A lock that starts taken by nobody, like a semaphore, must be free before there is company. */
static void check_start(Analysis *analysis, const State *state, const Action *create) {
    for (guint i = 0; i < analysis->locks->len; i++) {
        Term lock = analysis->locks->pdata[i];
        Term cell = cell_at(action_value(create, lock), analysis->claims->offended);
        if (claims_resource(analysis->claims, lock)->starts_taken &&
            !facts_imply(state->facts, locks_is_free(analysis, lock, cell),
                         analysis->effort->proof_depth)) {
            note_ownerless(analysis, lock);
        }
    }
}

ClaimSet locks_give_up(Analysis *analysis, const State *state, const Action *action) {
    ClaimSet lost = 0;
    for (guint i = 0; action->shared_mask != 0 && i < action->targets->len; i++) {
        if (claims_admit(analysis->claims, action->targets->pdata[i], CLAIM_LOCK)) {
            lost |= give_up_lock(analysis, state, action, action->targets->pdata[i]);
        }
    }
    if (analysis->is_recording && action->step->kind == STEP_CREATE && !(state->claims & COMPANY)) {
        check_start(analysis, state, action);
    }
    ClaimSet kept = claims_select(analysis->claims, state->claims & ~lost, CLAIM_LOCK, NULL);
    bool ends = program_location(analysis->program, action->step->to)->kind == LOCATION_FINISHED;
    for (; ends && kept != 0; kept &= kept - 1) {
        note_ownerless(analysis, claims_first(analysis->claims, kept)->resource);
    }
    return lost;
}

/* A lock that always has an owner when it is taken is free if the only thread left is not that. */
void locks_assume_free(Analysis *analysis, State *state) {
    for (guint i = 0; i < analysis->locks->len; i++) {
        Term lock = analysis->locks->pdata[i];
        Resource *resource = claims_resource(analysis->claims, lock);
        const Bag *invariant = invariants_of(analysis, lock);
        if (invariant == NULL || invariant->len == 0 || resource->may_be_ownerless ||
            claims_select(analysis->claims, state->claims, CLAIM_LOCK, lock) != 0) {
            continue;
        }
        resource->was_presumed_free = true;
        g_autoptr(Bag) merged = bag_new();
        for (guint j = 0; j < invariant->len; j++) {
            bag_merge(merged, state_copy(bag_at(invariant, j)), 1);
        }
        facts_assume(state->facts, locks_is_free(analysis, lock, lock));
        facts_add_all(state->facts, bag_at(merged, 0)->facts);
    }
}
