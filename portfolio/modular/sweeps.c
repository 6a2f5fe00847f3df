/* A loop that stores into one cell after another is a *sweep*. The cells behind its index hold what
 * it stores, and those ahead what they held: two guesses for the joins at the loop's head. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

/* What holds of the cells at a stored pointer after the step, such as the size of its block, may
 * hold for all those that were stored before. An inner loop may show a relation only after the
 * first joins, so the analysis then starts again. */
static void guess_pointees(Analysis *analysis, const Facts *facts, const Action *action,
                           Term pointer, Term is_behind, Term other) {
    for (uint32_t i = 0; i < facts->count; i++) {
        const Fact *fact = &facts->items[i];
        Term cell = find_part(fact->form, TERM_SELECT);
        if (cell != NULL && cell->arguments[1] == pointer && !mentions_any_index(fact->form)) {
            Term formula = replace_part(fact_formula(fact), pointer, other);
            analysis->must_restart |=
                thresholds_add_guess(analysis->thresholds, term_implies(is_behind, formula)) &&
                fact->form->kind == TERM_SUM;
        }
    }
    for (guint i = 0; i < action->targets->len; i++) {
        Term value = action->values->pdata[i];
        if (value->kind == TERM_STORE && facts_normalise(facts, value->arguments[1]) == pointer &&
            value->arguments[2]->sort == SORT_INTEGER) {
            Term cell = term_select(action->targets->pdata[i], other);
            thresholds_add_guess(analysis->thresholds,
                                 term_implies(is_behind, term_equal(cell, value->arguments[2])));
        }
    }
}

/* The cell's last index must rise with one variable. */
static void guess(Analysis *analysis, const Facts *facts, const Action *action, Term cell) {
    Term value = same_cell_of(action_value(action, cell_array(cell)), cell);
    Linear index = linear_of(cell->arguments[1]);
    if (index.form == NULL || index.form->kind != TERM_VARIABLE || index.factor <= 0 ||
        variable_is_input(model_variable(analysis->model, index.form))) {
        return;
    }
    Term counter = index.form;
    Term any = any_index(sort_dimensions(cell_array(cell)->sort) - 1);
    Term other = replace_part(cell, counter, any);
    Interval first = facts_range(facts, counter);
    if (first.low == NUMBER_MIN || interval_is_empty(first) ||
        has_part(cell->arguments[0], counter)) {
        return;
    }
    Term is_behind = term_and(term_at_most(term_integer(first.low), any), term_less(any, counter));
    if (value->kind == TERM_VARIABLE && fresh_origins(analysis, value) != 0) {
        guess_pointees(analysis, facts, action, facts_normalise(facts, value), is_behind, other);
    }
    if (!interval_is_point(first)) {
        return;
    }
    const Variable *declared = model_variable(analysis->model, cell_array(cell));
    Interval whole = {declared->low, declared->high};
    Interval stored = facts_range(facts, replace_part(value, counter, any_index(G_MAXUINT8 - 1)));
    if (!interval_includes(stored, whole)) {
        stored.high = stored.high >= whole.high ? NUMBER_MAX : stored.high;
        thresholds_add_guess(analysis->thresholds,
                             term_implies(is_behind, term_within(other, stored.low, stored.high)));
    } else if (linear_of(value).form == counter) {
        thresholds_add_guess(
            analysis->thresholds,
            term_implies(is_behind, term_equal(other, replace_part(value, counter, any))));
    }
    Interval old = facts_range(facts, other);
    if (interval_is_point(old) && stored.low != stored.high) {
        thresholds_add_guess(
            analysis->thresholds,
            term_implies(term_at_most(counter, any), term_equal(other, term_integer(old.low))));
    }
}

void sweeps_guess(Analysis *analysis, const State *state, const Action *action) {
    for (guint i = 0; program_location(analysis->program, action->step->from)->is_in_loop &&
                      i < action->targets->len;
         i++) {
        Term array = action->targets->pdata[i];
        if (sort_dimensions(array->sort) == 0 || model_is_ghost(analysis->model, array)) {
            continue;
        }
        g_autoptr(GPtrArray) cells = g_ptr_array_new();
        collect_written_cells(array, action->values->pdata[i], cells);
        if (cells->len == 1 && !mentions_any_index(cells->pdata[0])) {
            guess(analysis, state->facts, action, cells->pdata[0]);
        }
    }
}
