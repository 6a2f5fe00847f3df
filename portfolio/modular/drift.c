/* How far a counter can drift. Each thread keeps the balance of its own additions in a ghost. A
 * cell differs from the value that it was last set to by the changes in all balances since, so a
 * bound on each balance and on the number of threads is a bound on the cell.
 *
 * Additions that race may undo one another. But each moves the greatest and least values so far, of
 * all cells, by no more than it adds; so a second ghost counts the distance travelled. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

enum { MAX_COUNTERS = 8, MAX_STRIDE = 1 << 30 };

typedef struct {
    Term counter, balance;
    bool counts_travel;
} Account;

struct Drift {
    GArray *accounts;
    GPtrArray *created; /* by routine: a ghost, how many of its threads a thread has started */
};

/* Either answer is sound: a step that is taken to add is booked at whatever it changes. */
static bool adds(const Action *action, Term counter) {
    Term value = action_value(action, counter);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    collect_written_cells(counter, value, cells);
    bool has_sum = false;
    for (guint i = 0; i < cells->len; i++) {
        if (mentions_any_index(cells->pdata[i])) {
            return false;
        }
        has_sum |= counters_direction(same_cell_of(value, cells->pdata[i])) != 0;
    }
    return has_sum;
}

static bool is_cell_of(Term term, Term counter) {
    return term->sort == SORT_INTEGER && cell_array(term) == counter;
}

/* Whether the term is a cell of the counter, or a local that only gets the values of such, and only
 * in company. */
static bool is_reading_of(const Analysis *analysis, Term term, Term counter) {
    if (term == counter || term->kind != TERM_VARIABLE) {
        return is_cell_of(term, counter);
    }
    const Variable *local = model_variable(analysis->model, term);
    bool is = local->kind == VARIABLE_LOCAL && local->routine != 0 &&
              !liveness_has(analysis->model->liveness,
                            program_routine(analysis->program, local->routine)->entry,
                            term->symbol.variable);
    for (StepId id = 0; is && id < analysis->program->steps->len; id++) {
        Term value = action_value(&analysis->model->actions[id], term);
        is = value == term || is_cell_of(value, counter);
    }
    return is;
}

/* At most how far the value is from a reading of the counter; 0 if there is no telling. */
static Number distance_from_reading(const Analysis *analysis, Term value, Term counter) {
    for (uint32_t i = 0; value->kind == TERM_SUM && i < value->arity; i++) {
        if (value->coefficients[i] == 1 && is_reading_of(analysis, value->arguments[i], counter)) {
            g_autoptr(Facts) nothing = facts_new(analysis->model->variables);
            Interval rest = facts_estimate(nothing, term_subtract(value, value->arguments[i]));
            bool is_near = interval_includes((Interval){-MAX_STRIDE, MAX_STRIDE}, rest);
            return is_near ? MAX(-rest.low, rest.high) : 0;
        }
    }
    return 0;
}

/* The same for all the cells that a step writes; 0 unless it is known for each. */
static Number travel_of(const Analysis *analysis, const Action *action, Term counter) {
    Term value = action_value(action, counter);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    collect_written_cells(counter, value, cells);
    Number travel = 0;
    for (guint i = 0; i < cells->len; i++) {
        Term cell = cells->pdata[i];
        Number distance = distance_from_reading(analysis, same_cell_of(value, cell), counter);
        if (distance == 0 || mentions_any_index(cell)) {
            return 0;
        }
        travel = MAX(travel, distance);
    }
    return travel;
}

static bool is_booked(const Analysis *analysis, Account account, const Action *action) {
    return account.counts_travel ? travel_of(analysis, action, account.counter) != 0
                                 : adds(action, account.counter);
}

static Term store_cell(Term array, Term cell, Term value) {
    if (cell->kind != TERM_SELECT) {
        return value;
    }
    Term row = cell->arguments[0];
    return store_cell(array, row, term_store(same_cell_of(array, row), cell->arguments[1], value));
}

static Term balance_after(const Analysis *analysis, Account account, const Action *action) {
    if (account.counts_travel) {
        return term_add(account.balance,
                        term_integer(travel_of(analysis, action, account.counter)));
    }
    Term value = action_value(action, account.counter);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    collect_written_cells(account.counter, value, cells);
    Term balance = account.balance;
    for (guint i = 0; i < cells->len; i++) {
        Term cell = cells->pdata[i];
        Term change = term_subtract(same_cell_of(value, cell), cell);
        balance = store_cell(balance, cell, term_add(same_cell_of(account.balance, cell), change));
    }
    return balance;
}

static void open_account(Analysis *analysis, Term counter, bool counts_travel) {
    Account account = {counter, NULL, counts_travel};
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        const Action *action = &analysis->model->actions[id];
        if (!is_booked(analysis, account, action)) {
            continue;
        }
        if (account.balance == NULL) {
            account.balance = model_add_counter(analysis->model, "balance", VARIABLE_LOCAL,
                                                counts_travel ? SORT_INTEGER : counter->sort);
            g_array_append_val(analysis->drift->accounts, account);
        }
        model_add_assignment(analysis->model, &analysis->model->actions[id], account.balance,
                             balance_after(analysis, account, action));
    }
}

/* A balance for each cell of an array is seldom bounded, where one distance for all of them is. */
static bool needs_travel(const Analysis *analysis, Term counter) {
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        const Action *action = &analysis->model->actions[id];
        if ((counter->sort != SORT_INTEGER || !has_part(action_value(action, counter), counter)) &&
            is_booked(analysis, (Account){counter, NULL, true}, action)) {
            return true;
        }
    }
    return false;
}

bool drift_prepare(Analysis *analysis) {
    const Program *program = analysis->program;
    Model *model = analysis->model;
    Drift *drift = analysis->drift = g_new(Drift, 1);
    *drift = (Drift){g_array_new(FALSE, FALSE, sizeof(Account)), g_ptr_array_new()};
    for (VariableId id = 0; id < program->variables->len && drift->accounts->len < MAX_COUNTERS;
         id++) {
        Term counter = model_term(model, id);
        if (model->is_relevant[id] && model_is_shared(model, counter)) {
            open_account(analysis, counter, false);
            if (needs_travel(analysis, counter)) {
                open_account(analysis, counter, true);
            }
        }
    }
    for (RoutineId id = 0; id < program->routines->len; id++) {
        bool is_counted = drift->accounts->len > 0 && !program_routine(program, id)->is_single;
        g_ptr_array_add(
            drift->created,
            is_counted ? (gpointer)model_add_counter(model, "created", VARIABLE_LOCAL, SORT_INTEGER)
                       : NULL);
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        Term created = step->kind == STEP_CREATE ? drift->created->pdata[step->started] : NULL;
        if (created != NULL) {
            model_add_assignment(model, &model->actions[id], created,
                                 term_add(created, term_integer(1)));
        }
    }
    return drift->accounts->len > 0;
}

void drift_free(Drift *drift) {
    g_array_unref(drift->accounts);
    g_ptr_array_unref(drift->created);
    g_free(drift);
}

/* The values of a local ghost, or of its cells, in the threads of one routine. */
static Interval range_in(const Analysis *analysis, RoutineId routine, Term ghost) {
    Interval range = interval_point(0);
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        const Action *action = &analysis->model->actions[id];
        if (action_value(action, ghost) == ghost ||
            program_location(analysis->program, action->step->from)->routine != routine) {
            continue;
        }
        const Bag *reached = analysis->reached[action->step->to];
        for (guint i = 0; i < reached->len; i++) {
            range = interval_hull(range, facts_range(bag_at(reached, i)->facts, any_cell(ghost)));
        }
    }
    return range;
}

static Number saturated_product(Number first, Number second) {
    Number product = 0;
    return number_multiply(first, second, &product) ? product : NUMBER_MAX;
}

/* At most how many threads a run starts in the routine; NUMBER_MAX if there is no telling. */
static Number thread_count(const Analysis *analysis, RoutineId routine, unsigned generations) {
    Term created = analysis->drift->created->pdata[routine];
    if (created == NULL || generations == 0) {
        return created == NULL ? 1 : NUMBER_MAX;
    }
    Interval count = interval_point(routine == 0);
    for (RoutineId parent = 0; parent < analysis->program->routines->len; parent++) {
        Number each = range_in(analysis, parent, created).high;
        Number parents = each == 0 ? 0 : thread_count(analysis, parent, generations - 1);
        count = interval_add(count, (Interval){0, saturated_product(each, parents)});
    }
    return count.high;
}

/* A later analysis may not notice where this one finds the first thread alone again, so only the
 * stores at locations where it is plainly alone are left out. */
static Interval base_of(Analysis *analysis, Account account) {
    Term counter = account.counter;
    Interval base = invariants_at_first(analysis, any_cell(counter));
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        const Action *action = &analysis->model->actions[id];
        Term value = action_value(action, counter);
        const Bag *reached = analysis->reached[action->step->from];
        if (value == counter || is_booked(analysis, account, action) ||
            overlap_is_alone(analysis->overlap, action->step->from)) {
            continue;
        }
        g_autoptr(GPtrArray) cells = g_ptr_array_new();
        collect_written_cells(counter, value, cells);
        for (guint i = 0; i < reached->len; i++) {
            g_autoptr(State) state = transfer_prepare(analysis, bag_at(reached, i), action);
            for (guint j = 0; j < cells->len; j++) {
                Term cell = cells->pdata[j];
                base = interval_hull(
                    base, facts_range_of_change(state->facts, cell, same_cell_of(value, cell)));
            }
        }
    }
    return base;
}

void drift_conclude(Analysis *analysis, GPtrArray *lemmas) {
    enum { MAX_GENERATIONS = 3 };
    for (guint i = 0; analysis->drift != NULL && i < analysis->drift->accounts->len; i++) {
        Account account = g_array_index(analysis->drift->accounts, Account, i);
        Interval range = base_of(analysis, account);
        for (RoutineId id = 0; id < analysis->program->routines->len; id++) {
            Interval balance = range_in(analysis, id, account.balance);
            Number width = interval_add(balance, interval_scale(-1, balance)).high;
            Number total =
                width == 0 ? 0
                           : saturated_product(width, thread_count(analysis, id, MAX_GENERATIONS));
            range = interval_add(range, total == NUMBER_MAX ? interval_everything()
                                                            : (Interval){-total, total});
        }
        const Variable *declared = model_variable(analysis->model, account.counter);
        if (!interval_is_empty(range) &&
            !interval_includes(range, (Interval){declared->low, declared->high})) {
            g_ptr_array_add(
                lemmas, (gpointer)term_within(any_cell(account.counter), range.low, range.high));
        }
    }
}
