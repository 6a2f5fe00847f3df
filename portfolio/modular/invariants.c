/* Facts about shared variables that all threads keep true while there is company: the global
 * invariant at every instant, and that of a lock whenever the lock is free. A lock's invariant
 * speaks only of variables that are never written without it. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

typedef struct {
    Term lock;
    Bag *states;
    GPtrArray *unprotected; /* Term */
} LockInvariant;

struct Invariants {
    Bag *first;  /* one state: when company begins */
    Bag *global; /* one state, once there has been company */
    GArray *locks;
};

static void clear_lock_invariant(void *pointer) {
    LockInvariant *invariant = pointer;
    g_ptr_array_unref(invariant->states);
    g_ptr_array_unref(invariant->unprotected);
}

Invariants *invariants_new(void) {
    Invariants *invariants = g_new(Invariants, 1);
    *invariants =
        (Invariants){bag_new(), bag_new(), g_array_new(FALSE, FALSE, sizeof(LockInvariant))};
    g_array_set_clear_func(invariants->locks, clear_lock_invariant);
    return invariants;
}

void invariants_free(Invariants *invariants) {
    g_ptr_array_unref(invariants->first);
    g_ptr_array_unref(invariants->global);
    g_array_unref(invariants->locks);
    g_free(invariants);
}

void invariants_add_lock(Analysis *analysis, Term lock) {
    if (analysis_has(analysis, DETAIL_INVARIANTS) && sort_dimensions(lock->sort) == 0) {
        LockInvariant invariant = {lock, bag_new(), g_ptr_array_new()};
        g_ptr_array_add(invariant.unprotected, (gpointer)lock);
        g_array_append_val(analysis->invariants->locks, invariant);
    }
}

const Facts *invariants_global(const Analysis *analysis) {
    const Bag *global = analysis->invariants->global;
    return global->len == 0 ? NULL : bag_at(global, 0)->facts;
}

void invariants_sample(const Analysis *analysis, State *state, uint64_t mask) {
    const Facts *global = invariants_global(analysis);
    if (global == NULL || (state->claims & COMPANY) == 0) {
        return;
    }
    uint64_t neighbours = mask;
    for (uint32_t i = 0; i < global->count; i++) {
        uint64_t own = global->items[i].form->variable_mask;
        neighbours |= (own & mask) != 0 ? own : 0;
    }
    facts_add_within(state->facts, global, neighbours);
}

/* Each create or join turns a fact about the cells below the number of unjoined threads into
 * another, and they would pile up. */
static void drop_shifting_facts(const Analysis *analysis, Facts *facts) {
    Term unjoined = analysis->claims->unjoined;
    for (uint32_t i = facts->count; unjoined != NULL && i-- > 0;) {
        Term form = facts->items[i].form;
        if (mentions_any_index(form) && has_part(form, unjoined)) {
            facts_remove(facts, form);
        }
    }
}

/* Takes the facts. */
static void weaken(Analysis *analysis, Bag *invariant, Facts *facts, unsigned width) {
    drop_shifting_facts(analysis, facts);
    if (bag_accumulate(invariant, state_new(facts, 0), width, analysis->round,
                       analysis->thresholds)) {
        analysis->has_changed = true;
        analysis->is_uneven |= invariant == analysis->invariants->global;
    }
}

static void leave(Analysis *analysis, LockInvariant *invariant, const State *state) {
    Term is_free = locks_is_free(analysis, invariant->lock, invariant->lock);
    if (term_is_false(facts_normalise(state->facts, is_free))) {
        return;
    }
    Facts *facts = shared_part(analysis, state->facts);
    for (guint i = 0; i < invariant->unprotected->len; i++) {
        facts_forget(facts, invariant->unprotected->pdata[i]);
    }
    weaken(analysis, invariant->states, facts, analysis->effort->invariant_width);
}

static LockInvariant *lock_invariant(const Analysis *analysis, guint i) {
    return &g_array_index(analysis->invariants->locks, LockInvariant, i);
}

void invariants_establish(Analysis *analysis, const State *state) {
    if (analysis_has(analysis, DETAIL_INVARIANTS)) {
        Facts *shared = shared_part(analysis, state->facts);
        bag_merge(analysis->invariants->first, state_new(facts_copy(shared), 0), 1);
        weaken(analysis, analysis->invariants->global, shared, 1);
    }
    for (guint i = 0; i < analysis->invariants->locks->len; i++) {
        leave(analysis, lock_invariant(analysis, i), state);
    }
}

Interval invariants_at_first(const Analysis *analysis, Term term) {
    const Bag *first = analysis->invariants->first;
    return first->len == 0 ? interval_everything() : facts_range(bag_at(first, 0)->facts, term);
}

const Bag *invariants_of(const Analysis *analysis, Term lock) {
    for (guint i = 0; i < analysis->invariants->locks->len; i++) {
        if (lock_invariant(analysis, i)->lock == lock) {
            return lock_invariant(analysis, i)->states;
        }
    }
    return lock == NULL ? analysis->invariants->global : NULL;
}

void invariants_enter(const Analysis *analysis, State *state, Term lock, Bag *results) {
    const Bag *invariant = invariants_of(analysis, lock);
    if (invariant == NULL || (state->claims & COMPANY) == 0) {
        g_ptr_array_add(results, state);
    } else {
        bag_conjoin(invariant, state, results);
    }
}

static void expose(Analysis *analysis, LockInvariant *invariant, Term variable) {
    if (!g_ptr_array_find(invariant->unprotected, variable, NULL)) {
        g_ptr_array_add(invariant->unprotected, (gpointer)variable);
        for (guint i = 0; i < invariant->states->len; i++) {
            facts_forget(bag_at(invariant->states, i)->facts, variable);
        }
        analysis->has_changed = true;
    }
}

static void update_lock(Analysis *analysis, LockInvariant *invariant, ClaimSet held,
                        const Action *action, const State *after) {
    bool is_held = claims_select(analysis->claims, held, CLAIM_LOCK, invariant->lock) != 0;
    for (guint i = 0; !is_held && i < action->targets->len; i++) {
        if (model_is_shared(analysis->model, action->targets->pdata[i])) {
            expose(analysis, invariant, action->targets->pdata[i]);
        }
    }
    if (action_value(action, invariant->lock) != invariant->lock) {
        leave(analysis, invariant, after);
    }
}

static bool is_written(const Action *action, Term form) {
    for (guint i = 0; i < action->targets->len; i++) {
        if (has_part(form, action->targets->pdata[i])) {
            return true;
        }
    }
    return false;
}

static void update_global(Analysis *analysis, const Action *action, const State *after) {
    const Facts *global = invariants_global(analysis);
    bool is_kept = true;
    for (uint32_t i = 0; global != NULL && is_kept && i < global->count; i++) {
        const Fact *fact = &global->items[i];
        is_kept = !is_written(action, fact->form) || facts_imply_fact(after->facts, fact);
    }
    if (is_kept) {
        return;
    }
    g_autoptr(Facts) facts = facts_copy(after->facts);
    for (uint32_t i = 0; i < global->count; i++) {
        if (!is_written(action, global->items[i].form)) {
            facts_add(facts, &global->items[i]);
        }
    }
    weaken(analysis, analysis->invariants->global, shared_part(analysis, facts), 1);
}

void invariants_update(Analysis *analysis, ClaimSet held, const Action *action,
                       const State *after) {
    if (action->shared_mask == 0) {
        return;
    }
    update_global(analysis, action, after);
    for (guint i = 0; i < analysis->invariants->locks->len; i++) {
        update_lock(analysis, lock_invariant(analysis, i), held, action, after);
    }
}
