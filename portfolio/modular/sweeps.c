/* A loop that stores into one cell after another is a *sweep*. The cells behind its index hold what
 * it stores, and those ahead what they held: two guesses for the joins at the loop's head. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

/* The cell's last index must rise with one variable. */
static void guess(const Analysis *analysis, const Facts *facts, Term cell, Term value) {
    Linear index = linear_of(cell->arguments[1]);
    if (index.form == NULL || index.form->kind != TERM_VARIABLE || index.factor <= 0 ||
        variable_is_input(model_variable(analysis->model, index.form))) {
        return;
    }
    Term counter = index.form;
    Term any = any_index(sort_dimensions(cell_array(cell)->sort) - 1);
    Term other = replace_part(cell, counter, any);
    Interval first = facts_range(facts, counter);
    if (!interval_is_point(first) || has_part(cell->arguments[0], counter)) {
        return;
    }
    const Variable *declared = model_variable(analysis->model, cell_array(cell));
    Interval whole = {declared->low, declared->high};
    Term is_behind = term_and(term_at_most(term_integer(first.low), any), term_less(any, counter));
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

void sweeps_guess(const Analysis *analysis, const State *state, const Action *action) {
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
            guess(analysis, state->facts, cells->pdata[0],
                  same_cell_of(action->values->pdata[i], cells->pdata[0]));
        }
    }
}
