/* What a counter holds once all threads are joined. One analysis finds that each thread of a
 * routine has changed it by the same amount when it finishes. In later ones the first thread counts
 * the threads that it creates, and its own changes. A joined thread has finished, so these give the
 * counter whenever the first thread is alone. Where a change wraps, all this holds
 * modulo a power of two. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

enum { MAX_TOTALS = 4 };

static void clear_total(void *total) { g_free(((Total *)total)->amounts); }

GArray *totals_new(void) {
    GArray *totals = g_array_new(FALSE, FALSE, sizeof(Total));
    g_array_set_clear_func(totals, clear_total);
    return totals;
}

static RoutineId routine_of(const Analysis *analysis, const Step *step) {
    return program_location(analysis->program, step->from)->routine;
}

/* Whether only the first thread starts and joins others, and may fail an assertion of its own. */
static bool is_apt(const Analysis *analysis, const bool *settled) {
    bool joins = false;
    bool asserts = false;
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        const Step *step = program_step(analysis->program, id);
        bool is_first = routine_of(analysis, step) == 0;
        if (step->kind == STEP_CREATE && (!is_first || step->started == 0)) {
            return false;
        }
        joins |= is_first && step->kind == STEP_JOIN;
        asserts |= is_first && step->violated == PROPERTY_UNREACH_CALL && !settled[id];
    }
    return joins && asserts;
}

static bool is_counted_by_others(const Analysis *analysis, Term counter) {
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        const Action *action = &analysis->model->actions[id];
        if (routine_of(analysis, action->step) != 0 &&
            counters_direction(action_value(action, counter)) != 0) {
            return true;
        }
    }
    return false;
}

/* Makes the ghost follow the changes of the first thread, or those of the others. */
static void keep_account(Analysis *analysis, Total *total, bool is_first) {
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        Action *action = &analysis->model->actions[id];
        Term value = action_value(action, total->counter);
        for (; value->kind == TERM_WRAP; value = value->arguments[0]) {
            total->width = total->width == 0 ? value->width : MIN(total->width, value->width);
        }
        Term change = term_subtract(value, total->counter);
        if ((routine_of(analysis, action->step) == 0) == is_first && change != term_integer(0)) {
            model_add_assignment(analysis->model, action, total->ghost,
                                 term_add(total->ghost, change));
        }
    }
}

static void open_total(Analysis *analysis, Total total, bool is_first) {
    total.ghost = model_add_counter(analysis->model, "total", VARIABLE_LOCAL, SORT_INTEGER);
    keep_account(analysis, &total, is_first);
    g_array_append_val(analysis->totals, total);
}

void totals_prepare(Analysis *analysis, const bool *settled) {
    const Program *program = analysis->program;
    if (!is_apt(analysis, settled)) {
        return;
    }
    for (VariableId id = 0; id < program->variables->len && analysis->totals->len < MAX_TOTALS;
         id++) {
        Term counter = model_term(analysis->model, id);
        if (analysis->model->is_relevant[id] && model_is_shared(analysis->model, counter) &&
            counter->sort == SORT_INTEGER && model_variable(analysis->model, counter)->initial &&
            is_counted_by_others(analysis, counter)) {
            Total total = {counter, .amounts = g_new0(Number, program->routines->len)};
            open_total(analysis, total, false);
        }
    }
}

/* False unless all threads of each routine finish with the same amount. */
static bool find_amounts(const Analysis *analysis, Total *total) {
    for (RoutineId routine = 1; routine < analysis->program->routines->len; routine++) {
        Interval range = interval_nothing();
        for (LocationId id = 0; id < analysis->program->locations->len; id++) {
            const Location *end = program_location(analysis->program, id);
            for (guint i = 0; end->routine == routine && end->kind == LOCATION_FINISHED &&
                              i < analysis->reached[id]->len;
                 i++) {
                const Facts *facts = bag_at(analysis->reached[id], i)->facts;
                range = interval_hull(range, facts_range(facts, total->ghost));
            }
        }
        if (!interval_is_empty(range) && !interval_is_point(range)) {
            return false;
        }
        total->amounts[routine] = interval_is_empty(range) ? 0 : range.low;
    }
    return true;
}

void totals_conclude(Analysis *analysis, GArray *totals) {
    for (guint i = 0; analysis->drift != NULL && i < analysis->totals->len; i++) {
        Total *total = &g_array_index(analysis->totals, Total, i);
        if (find_amounts(analysis, total)) {
            g_array_append_val(totals, *total);
            total->amounts = NULL;
        }
    }
}

/* A ghost for how many threads the first has started in the routine. */
static Term count_creates(Analysis *analysis, RoutineId routine) {
    Term count = model_add_counter(analysis->model, "started", VARIABLE_LOCAL, SORT_INTEGER);
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        Action *action = &analysis->model->actions[id];
        if (action->step->kind == STEP_CREATE && action->step->started == routine) {
            model_add_assignment(analysis->model, action, count, term_add(count, term_integer(1)));
        }
    }
    return count;
}

void totals_follow(Analysis *analysis) {
    guint routine_count = analysis->program->routines->len;
    g_autofree Term *counts = g_new0(Term, routine_count);
    for (guint i = 0; i < analysis->hints->totals->len; i++) {
        Total total = g_array_index(analysis->hints->totals, Total, i);
        if (!analysis->model->is_relevant[total.counter->symbol.variable]) {
            continue;
        }
        Term sum = model_variable(analysis->model, total.counter)->initial;
        for (RoutineId id = 0; id < routine_count; id++) {
            if (total.amounts[id] != 0) {
                counts[id] = counts[id] != NULL ? counts[id] : count_creates(analysis, id);
                sum = term_add(sum, term_scale(total.amounts[id], counts[id]));
            }
        }
        open_total(analysis, (Total){total.counter, .others = sum}, true);
    }
}

void totals_assume_solitude(const Analysis *analysis, State *state) {
    for (guint i = 0; analysis->drift == NULL && i < analysis->totals->len; i++) {
        Total total = g_array_index(analysis->totals, Total, i);
        const Variable *counter = model_variable(analysis->model, total.counter);
        Term sum = term_add(total.others, total.ghost);
        sum = total.width == 0 ? sum : term_wrap(sum, total.width, counter->low < 0);
        Term kept = total.width == 0 ? total.counter
                                     : term_wrap(total.counter, total.width, counter->low < 0);
        facts_assume(state->facts, term_equal(kept, sum));
    }
}
