/* Formulas over shared variables that hold whenever there is company. A *lemma* was proved by an
 * earlier analysis. A *conjecture* is dropped unless it holds when company begins and each step
 * keeps it, so those of the last round hold by induction on a run. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

enum { MAX_CONJECTURES = 24 };

static void propose(GPtrArray *conjectures, Term formula) {
    if (!term_is_constant(formula) && conjectures->len < MAX_CONJECTURES &&
        !g_ptr_array_find(conjectures, formula, NULL)) {
        g_ptr_array_add(conjectures, (gpointer)formula);
    }
}

/* `key` as a linear function of `index`, at any_index(0); NULL if the facts show none. */
static Term key_by_index(const Facts *facts, Term key, Term index) {
    Linear of_key = linear_of(facts_normalise(facts, key));
    Linear of_index = linear_of(facts_normalise(facts, index));
    if (of_key.form == NULL || of_key.form != of_index.form ||
        of_key.factor % of_index.factor != 0) {
        return NULL;
    }
    Term steps = term_subtract(any_index(0), term_integer(of_index.constant));
    return term_add(term_scale(of_key.factor / of_index.factor, steps),
                    term_integer(of_key.constant));
}

/* A cell that is written under a lock of its own may be as it was at first while that is free. */
static void propose_guarded(Analysis *analysis, const State *state, Term cell,
                            GPtrArray *conjectures) {
    ClaimSet locks = claims_select(analysis->claims, state->claims, CLAIM_LOCK, NULL);
    for (; locks != 0; locks &= locks - 1) {
        const Claim *lock = claims_first(analysis->claims, locks);
        Term key = lock->key_count == 1
                       ? key_by_index(state->facts, lock->keys[0], cell->arguments[1])
                       : NULL;
        if (key != NULL && lock->resource != cell_array(cell)) {
            Interval range = invariants_at_first(analysis, any_cell(cell));
            Term is_free =
                locks_is_free(analysis, lock->resource, term_select(lock->resource, key));
            propose(conjectures,
                    term_implies(is_free, term_within(any_cell(cell), range.low, range.high)));
        }
    }
}

static void propose_from_writes(Analysis *analysis, const Action *action, GPtrArray *conjectures) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (guint i = 0; i < action->targets->len; i++) {
        Term target = action->targets->pdata[i];
        if (sort_dimensions(target->sort) == 1 && model_is_shared(analysis->model, target)) {
            collect_written_cells(target, action->values->pdata[i], cells);
        }
    }
    const Bag *reached = analysis->reached[action->step->from];
    for (guint i = 0; i < cells->len * reached->len; i++) {
        propose_guarded(analysis, bag_at(reached, i % reached->len), cells->pdata[i / reached->len],
                        conjectures);
    }
}

void conjectures_propose(Analysis *analysis, const bool *settled, GPtrArray *conjectures) {
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        const Action *action = &analysis->model->actions[id];
        bool is_all_shared = action->step->kind == STEP_FAIL && !settled[id];
        for (guint i = 0; i < action->reads->len; i++) {
            is_all_shared &= model_is_shared(analysis->model, action->reads->pdata[i]);
        }
        if (is_all_shared) {
            propose(conjectures, term_not(action->guard));
        }
        propose_from_writes(analysis, action, conjectures);
    }
}

void conjectures_sample(const Analysis *analysis, State *state, const Action *action) {
    const GPtrArray *lists[] = {analysis->hints->lemmas, analysis->conjectures};
    for (size_t list = 0; (state->claims & COMPANY) != 0 && list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            Term formula = lists[list]->pdata[i];
            if (action != NULL && (formula->variable_mask & action->shared_mask) == 0) {
                continue;
            }
            if (list == 0 || !mentions_any_index(formula)) {
                facts_assume(state->facts, formula);
            } else if (action != NULL) {
                facts_assume_instances(state->facts, formula, action->cells);
            }
        }
    }
}

static Term value_after(Term variable, void *action) { return action_value(action, variable); }

void conjectures_test(Analysis *analysis, const State *before, const Action *action) {
    bool has_company = (before->claims & COMPANY) != 0;
    for (guint i = analysis->conjectures->len; i-- > 0;) {
        Term formula = analysis->conjectures->pdata[i];
        Term after = term_substitute(formula, value_after, (void *)action);
        if (has_company ? after == formula : action->step->kind != STEP_CREATE) {
            continue;
        }
        g_autoptr(State) sample = analysis_sample(analysis, before, formula->variable_mask);
        facts_assume(sample->facts, has_company ? formula : term_true());
        if (!facts_imply(sample->facts, after, analysis->effort->proof_depth + 2)) {
            g_ptr_array_add(analysis->refuted, (gpointer)formula);
        }
    }
}

void conjectures_judge(Analysis *analysis) {
    for (guint i = 0; i < analysis->refuted->len; i++) {
        analysis->has_changed |=
            g_ptr_array_remove(analysis->conjectures, analysis->refuted->pdata[i]);
    }
}
