/* An array that only ever gets fresh numbers, such as the ids of threads, is mostly filled from its
 * start. A ghost counts the cells that were written in turn, and no store can take one of those
 * below FIRST_FRESH again. So a bound on one integer shows that a later loop reads no null, which
 * is far cheaper than the facts about all cells in sweeps.c. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

static bool stores_fresh(const Model *model, Term array, Term value) {
    return value->kind == TERM_STORE && value->arguments[0] == array &&
           value->arguments[2]->kind == TERM_VARIABLE &&
           model_variable(model, value->arguments[2])->low >= FIRST_FRESH;
}

/* The index of some store, if all that write the array store fresh numbers; else NULL. */
static Term index_of_stores(const Model *model, Term array) {
    Term index = NULL;
    for (StepId id = 0; id < model->program->steps->len; id++) {
        const Action *action = &model->actions[id];
        if (step_writes(action->step, array->symbol.variable)) {
            Term value = action_value(action, array);
            if (!stores_fresh(model, array, value)) {
                return NULL;
            }
            index = value->arguments[1];
        }
    }
    return index;
}

static Term index_at(Linear layout, Term place) {
    return term_add(term_scale(layout.factor, place), term_integer(layout.constant));
}

static void assume_prefix(Action *probe, Term array, Linear layout, Term length) {
    for (guint i = 0; i < probe->cells->len; i++) {
        Term cell = probe->cells->pdata[i];
        if (cell->arguments[0] != array) {
            continue;
        }
        Term index = cell->arguments[1];
        Term place = term_div(term_subtract(index, term_integer(layout.constant)),
                              term_integer(layout.factor));
        Term inside[] = {term_equal(index, index_at(layout, place)),
                         term_at_most(term_integer(0), place), term_less(place, length)};
        probe->guard =
            term_and(probe->guard, term_implies(term_all(G_N_ELEMENTS(inside), inside),
                                                term_at_most(term_integer(FIRST_FRESH), cell)));
    }
}

static void count_prefix(Model *model, Term array, Linear layout) {
    Term length =
        model_add_counter(model, "cells filled", model_variable(model, array)->kind, SORT_INTEGER);
    for (StepId id = 0; id < model->program->steps->len; id++) {
        Action *action = &model->actions[id];
        if (action->step->kind == STEP_FAIL) {
            assume_prefix(action, array, layout, length);
        } else if (step_writes(action->step, array->symbol.variable)) {
            Term is_next =
                term_equal(action_value(action, array)->arguments[1], index_at(layout, length));
            model_add_assignment(model, action, length,
                                 term_choice(is_next, term_add(length, term_integer(1)), length));
        }
    }
}

void prefixes_count(Model *model) {
    for (VariableId id = 0; id < model->program->variables->len; id++) {
        Term array = model_term(model, id);
        Term index = model->is_relevant[id] && sort_dimensions(array->sort) == 1
                         ? index_of_stores(model, array)
                         : NULL;
        if (index != NULL && linear_of(index).form != NULL && linear_of(index).factor > 0) {
            count_prefix(model, array, linear_of(index));
        }
    }
}
