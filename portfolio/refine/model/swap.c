#include "portfolio/refine/model/swap.h"

#include "portfolio/refine/predicates/path.h"

static Term peel_stores(Term array, GPtrArray *indices) {
    for (; array->kind == TERM_STORE; array = array->arguments[0]) {
        g_ptr_array_add(indices, (gpointer)array->arguments[1]);
    }
    return array;
}

/* Two rows of stores on one array can differ only at the indices stored to. Saying so spares the
 * solver, the samples and the predicate sources an equation between arrays. */
static Term differ(Term left, Term right) {
    if (left == right || sort_dimensions(left->sort) == 0) {
        return term_not(term_equal(left, right));
    }
    g_autoptr(GPtrArray) indices = g_ptr_array_new();
    if (peel_stores(left, indices) != peel_stores(right, indices)) {
        return term_not(term_equal(left, right));
    }
    Term somewhere = term_false();
    for (guint i = 0; i < indices->len; i++) {
        Term index = indices->pdata[i];
        somewhere = term_or(somewhere, differ(term_select(left, index), term_select(right, index)));
    }
    return somewhere;
}

static Term after_both(const Transition *first, const Transition *second, Term term) {
    return transition_apply(first, transition_apply(second, term));
}

/* That the two orders leave different values in a variable that `writer` assigns. */
static Term outcomes_differ(const Swapped *step, const Swapped *sleeper, const Transition *writer) {
    Term somewhere = term_false();
    for (uint32_t i = 0; i < writer->update_count; i++) {
        Term variable = writer->updates[i].variable;
        somewhere = term_or(somewhere, differ(after_both(&step->own, &sleeper->own, variable),
                                              after_both(&sleeper->any, &step->any, variable)));
    }
    return somewhere;
}

static Term both_run(const Transition *first, const Transition *second) {
    return term_and(first->guard, transition_apply(first, second->guard));
}

/* That a conjunct of `wanted` fails, leaving out those that are conjuncts of `given`. */
static Term fails_despite(Term wanted, Term given) {
    Term fails = term_false();
    for (uint32_t i = 0; i < term_conjunct_count(wanted); i++) {
        Term conjunct = term_conjunct(wanted, i);
        if (term_and(given, conjunct) != given) {
            fails = term_or(fails, term_not(conjunct));
        }
    }
    return fails;
}

static void add_update(GArray *updates, Term variable) {
    for (guint i = 0; i < updates->len; i++) {
        if (g_array_index(updates, Update, i).variable == variable) {
            return;
        }
    }
    g_array_append_vals(updates, &(Update){variable, NULL}, 1);
}

Transition swap_first_enabled(uint32_t count, const Transition *const *transitions) {
    Transition result = *transitions[0];
    GArray *updates = g_array_new(false, false, sizeof(Update));
    for (uint32_t i = 0; i < count; i++) {
        result.guard = term_or(result.guard, transitions[i]->guard);
        for (uint32_t j = 0; j < transitions[i]->update_count; j++) {
            add_update(updates, transitions[i]->updates[j].variable);
        }
    }
    for (guint j = 0; j < updates->len; j++) {
        Update *update = &g_array_index(updates, Update, j);
        update->value = transition_apply(transitions[count - 1], update->variable);
        for (uint32_t i = count - 1; i-- > 0;) {
            Term value = transition_apply(transitions[i], update->variable);
            update->value = term_choice(transitions[i]->guard, value, update->value);
        }
    }
    result.update_count = updates->len;
    result.updates = (const Update *)(void *)g_array_free(updates, false);
    return result;
}

Term swap_violation(const Swapped *step, const Swapped *sleeper) {
    Term runs = both_run(&step->own, &sleeper->own);
    Term faults[] = {fails_despite(both_run(&sleeper->any, &step->any), runs),
                     outcomes_differ(step, sleeper, &step->any),
                     outcomes_differ(step, sleeper, &sleeper->any)};
    return term_and(runs, term_any(G_N_ELEMENTS(faults), faults));
}

Term swap_raises_alarm(const Transition *step, const Transition *alarm) {
    Term raised = both_run(step, alarm);
    return term_and(raised, fails_despite(alarm->guard, raised));
}

typedef struct {
    GHashTable *mentioned;
    uint32_t version;
} Abstraction;

static Term abstract_variable(Term variable, void *context) {
    const Abstraction *abstraction = context;
    if (g_hash_table_contains(abstraction->mentioned, variable)) {
        return NULL;
    }
    Symbol symbol = variable->symbol;
    symbol.version = abstraction->version;
    return term_variable(symbol, variable->sort);
}

/* Whether every integer in `value` lies in the variable's range. Where that has no formula (a whole
 * array with a wider range is copied) the answer is NULL. */
static Term stays_in_range(const Program *program, const Variable *target, Term value) {
    if (value->sort == SORT_INTEGER) {
        return term_within(value, target->low, target->high);
    }
    if (value->kind == TERM_VARIABLE) {
        const Variable *source = program_variable(program, value->symbol.variable);
        return source->low >= target->low && source->high <= target->high ? term_true() : NULL;
    }
    Term all = term_true();
    for (uint32_t i = 0; all != NULL && i < value->arity; i++) {
        bool is_index = i == 1 && (value->kind == TERM_STORE || value->kind == TERM_SELECT);
        if (!is_index && value->arguments[i]->sort != SORT_BOOLEAN) {
            Term part = stays_in_range(program, target, value->arguments[i]);
            all = part == NULL ? NULL : term_and(all, part);
        }
    }
    return all;
}

/* Triples take the ranges for granted, which only real runs are sure to respect. So the abstract
 * transition is cut down to the results that are in range; it keeps every real run. */
static Term range_guard(const Program *program, const Update *update) {
    const Variable *target = program_variable(program, update->variable->symbol.variable);
    if (sort_leaf(target->sort) == SORT_BOOLEAN ||
        (target->low == NUMBER_MIN && target->high == NUMBER_MAX)) {
        return term_true();
    }
    return stays_in_range(program, target, update->value);
}

Transition swap_abstract(const Program *program, const Transition *transition,
                         GHashTable *mentioned, uint32_t version) {
    Abstraction abstraction = {mentioned, version};
    Update *updates = g_new(Update, transition->update_count);
    Transition result = {transition->thread, transition->step,
                         term_substitute(transition->guard, abstract_variable, &abstraction),
                         updates, 0};
    for (uint32_t i = 0; result.guard != NULL && i < transition->update_count; i++) {
        Update update = transition->updates[i];
        if (g_hash_table_contains(mentioned, update.variable)) {
            update.value = term_substitute(update.value, abstract_variable, &abstraction);
            updates[result.update_count++] = update;
            Term in_range = range_guard(program, &update);
            result.guard = in_range == NULL ? NULL : term_and(result.guard, in_range);
        }
    }
    return result;
}
