/* Facts that mention any_index hold of every index. They are used through their instances, and
 * outlast a store by making an exception of the cell that it writes. */
#include "portfolio/modular/facts/facts.h"
#include "portfolio/modular/facts/forms.h"

enum { MAX_DISJUNCTS = 5, PROOF_DEPTH = 4, NEXT_VERSION = 2 };

/* The formula, with the indices of `pattern` made those of `cell` as far as that can be done. */
static Term match(Term formula, Term pattern, Term cell) {
    for (; pattern->kind == TERM_SELECT;
         pattern = pattern->arguments[0], cell = cell->arguments[0]) {
        Linear index = linear_of(pattern->arguments[1]);
        if (index.form != NULL && is_any_index(index.form)) {
            Term shifted = term_subtract(cell->arguments[1], term_integer(index.constant));
            formula =
                replace_part(formula, index.form, term_div(shifted, term_integer(index.factor)));
        }
    }
    return formula;
}

void facts_assume_instances(Facts *facts, Term formula, const GPtrArray *cells) {
    g_autoptr(GPtrArray) patterns = g_ptr_array_new();
    collect_cells(formula, patterns);
    for (guint i = 0; i < patterns->len; i++) {
        Term array = cell_array(patterns->pdata[i]);
        for (guint j = 0; array != NULL && j < cells->len; j++) {
            Term instance = cell_array(cells->pdata[j]) == array
                                ? match(formula, patterns->pdata[i], cells->pdata[j])
                                : formula;
            if (!mentions_any_index(instance)) {
                facts_assume(facts, instance);
            }
        }
    }
}

/* The universal facts that meet `mask`, as formulas; NULL if there are none. */
static GPtrArray *universals(const Facts *facts, uint64_t mask, bool wants_bounds) {
    GPtrArray *found = NULL;
    for (uint32_t i = 0; i < facts->count; i++) {
        const Fact *fact = &facts->items[i];
        if ((wants_bounds || fact_is_formula(fact)) && (fact->form->variable_mask & mask) != 0 &&
            mentions_any_index(fact->form)) {
            found = found != NULL ? found : g_ptr_array_new();
            g_ptr_array_add(found, (gpointer)fact_formula(fact));
        }
    }
    return found;
}

void facts_instantiate(Facts *facts, Term term) {
    g_autoptr(GPtrArray) formulas = universals(facts, term->variable_mask, false);
    if (formulas == NULL) {
        return;
    }
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    collect_cells(term, cells);
    for (guint i = 0; i < formulas->len; i++) {
        facts_assume_instances(facts, formulas->pdata[i], cells);
    }
}

typedef struct {
    size_t count;
    const Term *variables, *values;
} Update;

static Term next_copy(Term array) {
    return term_variable((Symbol){array->symbol.variable, array->symbol.owner, NEXT_VERSION},
                         array->sort);
}

static Term new_array(Term variable, void *context) {
    const Update *update = context;
    for (size_t i = 0; sort_dimensions(variable->sort) > 0 && i < update->count; i++) {
        if (update->variables[i] == variable) {
            return update->values[i];
        }
    }
    return NULL;
}

static Term rename_to_next(Term variable, void *update) {
    return new_array(variable, update) != NULL ? next_copy(variable) : NULL;
}

/* The disjuncts that speak of cells, without those that only pick indices. */
static Term without_exceptions(Term formula) {
    Term rest = formula->kind == TERM_OR ? term_false() : formula;
    for (uint32_t i = 0; formula->kind == TERM_OR && i < formula->arity; i++) {
        if (find_part(formula->arguments[i], TERM_SELECT) != NULL) {
            rest = term_or(rest, formula->arguments[i]);
        }
    }
    return rest;
}

static Term with_exceptions(Term formula, Update *update) {
    g_autoptr(GPtrArray) patterns = g_ptr_array_new();
    collect_cells(formula, patterns);
    for (guint i = 0; i < patterns->len; i++) {
        Term array = cell_array(patterns->pdata[i]);
        Term value = array == NULL ? NULL : new_array(array, update);
        g_autoptr(GPtrArray) written = g_ptr_array_new();
        if (value != NULL) {
            collect_written_cells(array, value, written);
        }
        for (guint j = 0; j < written->len; j++) {
            formula = term_or(formula, cells_coincide(patterns->pdata[i], written->pdata[j]));
        }
    }
    return formula;
}

/* The strongest variant of the formula that holds of the new arrays, or true. */
static Term carry(const Facts *facts, Term formula, Update *update) {
    Term variants[] = {without_exceptions(formula), formula, with_exceptions(formula, update)};
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        Term variant = variants[i];
        if ((i == 0 || variant != variants[i - 1]) &&
            (variant->kind != TERM_OR || variant->arity <= MAX_DISJUNCTS) &&
            facts_imply(facts, term_substitute(variant, new_array, update), PROOF_DEPTH)) {
            return variant;
        }
    }
    return term_true();
}

static Term rename_from_next(Term variable, G_GNUC_UNUSED void *context) {
    Symbol symbol = {variable->symbol.variable, variable->symbol.owner, 0};
    return sort_dimensions(variable->sort) > 0 ? term_variable(symbol, variable->sort) : NULL;
}

/* What is carried waits under other names for the arrays, so that it follows the scalars. */
void facts_assign_with_exceptions(Facts *facts, size_t count, const Term *variables,
                                  const Term *values) {
    Update update = {count, variables, values};
    uint64_t arrays = 0;
    for (size_t i = 0; i < count; i++) {
        arrays |= sort_dimensions(variables[i]->sort) > 0 ? variables[i]->variable_mask : 0;
    }
    g_autoptr(GPtrArray) formulas = universals(facts, arrays, true);
    for (guint i = 0; formulas != NULL && i < formulas->len; i++) {
        formulas->pdata[i] = (gpointer)carry(facts, formulas->pdata[i], &update);
    }
    for (guint i = 0; formulas != NULL && i < formulas->len; i++) {
        facts_assume(facts, term_substitute(formulas->pdata[i], rename_to_next, &update));
    }
    facts_assign(facts, count, variables, values);
    g_autoptr(GArray) carried = g_array_new(FALSE, FALSE, sizeof(Fact));
    for (size_t i = 0; formulas != NULL && i < count; i++) {
        g_autoptr(GArray) taken = facts_extract(facts, next_copy(variables[i]));
        g_array_append_vals(carried, taken->data, taken->len);
    }
    for (guint i = 0; i < carried->len; i++) {
        Term formula = fact_formula(&g_array_index(carried, Fact, i));
        facts_assume(facts, term_substitute(formula, rename_from_next, NULL));
    }
}
