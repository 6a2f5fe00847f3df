/* Refutation by case splits, with linear reasoning in each case. */
#include "portfolio/modular/facts/facts.h"
#include "portfolio/modular/facts/forms.h"

/* Enough for a fact of two or three cases. */
enum { FACT_DEPTH = 4 };

/* The variables that facts connect to those of `mask`. A definition connects nothing, since its
 * pivot occurs nowhere else. */
static uint64_t connected(const Facts *facts, uint64_t mask) {
    for (uint64_t before = 0; before != mask;) {
        before = mask;
        for (uint32_t i = 0; i < facts->count; i++) {
            const Fact *fact = &facts->items[i];
            bool defines = fact->pivot != NULL && fact->pivot->kind == TERM_VARIABLE;
            if (!defines && (fact->form->variable_mask & mask) != 0) {
                mask |= fact->form->variable_mask;
            }
        }
    }
    return mask;
}

/* Two cases, as a disjunction that is kept apart so that it does not fold to true. */
typedef struct {
    Term first, second;
} Split;

static Split split_on(Term condition) { return (Split){condition, term_not(condition)}; }

/* The cases of a formula or a form; `first` is NULL if it has none. */
static Split split_of(Term term) {
    if (term->kind == TERM_OR) {
        return split_on(term->arguments[0]);
    }
    Term choice = find_part(term, TERM_CHOICE);
    if (choice != NULL) {
        return split_on(choice->arguments[0]);
    }
    Term wrap = find_part(term, TERM_WRAP);
    if (wrap != NULL) {
        Number low = wrap->is_signed ? -number_power_of_two(wrap->width - 1U) : 0;
        Term argument = wrap->arguments[0];
        Term below = term_less(argument, term_integer(low));
        Term above = term_at_most(term_integer(low + number_power_of_two(wrap->width)), argument);
        return split_on(term_or(below, above));
    }
    if (term->kind == TERM_NOT && term->arguments[0]->kind == TERM_IS_ZERO) {
        Term difference = term->arguments[0]->arguments[0];
        Term zero = term_integer(0);
        return (Split){term_less(difference, zero), term_less(zero, difference)};
    }
    return (Split){0};
}

/* Assuming a case decides nothing in a fact that is not added again. */
static void refresh(Facts *facts, Term form) {
    const Fact *found = facts_find(facts, form);
    if (found != NULL) {
        Fact fact = *found;
        facts_remove(facts, form);
        facts_add(facts, &fact);
    }
}

static bool is_open(const Facts *facts, Split split) {
    return split.first != NULL && !term_is_constant(facts_normalise(facts, split.first));
}

/* The youngest fact with open cases among those that meet the mask: the goal is usually that. A
 * universal fact is never split, since each index may be in a case of its own. */
static const Fact *choose_fact(const Facts *facts, uint64_t mask, Split *split) {
    for (uint32_t i = facts->count; i-- > 0;) {
        const Fact *fact = &facts->items[i];
        if ((fact->form->variable_mask & mask) != 0 && !mentions_any_index(fact->form) &&
            (fact->pivot == NULL || fact->pivot->kind != TERM_VARIABLE)) {
            *split = split_of(fact->form);
            if (is_open(facts, *split)) {
                return fact;
            }
        }
    }
    return NULL;
}

static bool is_at_some_index(Term cell) {
    const Term *variable = variables_of(cell);
    while (*variable != NULL && (!is_index(*variable) || is_any_index(*variable))) {
        variable++;
    }
    return *variable != NULL;
}

/* The cell that a universal goal is about may be one of those that are known. */
static const Fact *choose_alias(const Facts *facts, Split *split) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (uint32_t i = 0; i < facts->count; i++) {
        if (is_at_some_index(facts->items[i].form)) {
            collect_cells(facts->items[i].form, cells);
        }
    }
    for (uint32_t i = 0; cells->len > 0 && i < facts->count; i++) {
        Term known = facts->items[i].pivot != NULL ? facts->items[i].pivot : facts->items[i].form;
        for (guint j = 0;
             known->kind == TERM_SELECT && !mentions_any_index(known) && j < cells->len; j++) {
            Term cell = cells->pdata[j];
            if (cell_array(cell) != NULL && cell_array(cell) == cell_array(known) &&
                is_at_some_index(cell)) {
                *split = split_on(cells_coincide(cell, known));
                if (is_open(facts, *split)) {
                    return &facts->items[i];
                }
            }
        }
    }
    return NULL;
}

bool facts_are_refuted(const Facts *facts, uint64_t mask, unsigned depth) {
    if (facts->is_contradictory || facts_are_infeasible(facts, mask)) {
        return true;
    }
    Split split = {0};
    const Fact *fact = depth == 0 ? NULL : choose_fact(facts, mask, &split);
    if (fact == NULL && depth > 0 && (mask & any_index(0)->variable_mask) != 0) {
        fact = choose_alias(facts, &split);
    }
    if (fact == NULL && depth > 0) {
        fact = choose_fact(facts, connected(facts, mask), &split);
    }
    for (unsigned side = 0; fact != NULL && side < 2; side++) {
        g_autoptr(Facts) narrowed = facts_copy(facts);
        facts_assume(narrowed, side == 0 ? split.first : split.second);
        refresh(narrowed, fact->form);
        if (!facts_are_refuted(narrowed, mask | fact->form->variable_mask, depth - 1)) {
            return false;
        }
    }
    return fact != NULL;
}

/* A universal fact that has lost its cells has no pattern to match, so it is taken at the index
 * that the goal is about. */
static void assume_at_some_index(const Facts *facts, Facts *both) {
    for (uint32_t i = 0; i < facts->count; i++) {
        Term formula = facts->items[i].form;
        if (formula->kind == TERM_OR && mentions_any_index(formula) &&
            find_part(formula, TERM_SELECT) == NULL) {
            facts_assume(both, at_some_index(formula));
        }
    }
}

bool facts_refute(const Facts *facts, Term formula, unsigned depth) {
    formula = facts_normalise(facts, at_some_index(formula));
    if (facts->is_contradictory || term_is_constant(formula)) {
        return facts->is_contradictory || term_is_false(formula);
    }
    if (formula->kind == TERM_OR) {
        for (uint32_t i = 0; i < formula->arity; i++) {
            if (!facts_refute(facts, formula->arguments[i], depth)) {
                return false;
            }
        }
        return true;
    }
    g_autoptr(Facts) both = facts_copy(facts);
    facts_instantiate(both, formula);
    facts_assume(both, formula);
    if (is_at_some_index(formula)) {
        assume_at_some_index(facts, both);
    }
    return facts_are_refuted(both, formula->variable_mask, depth);
}

bool facts_imply(const Facts *facts, Term formula, unsigned depth) {
    return facts_refute(facts, term_not(formula), depth);
}

bool facts_imply_fact(const Facts *facts, const Fact *fact) {
    const Fact *own = facts_find(facts, fact->form);
    if (own != NULL && interval_includes(fact->range, own->range)) {
        return true;
    }
    if (fact_is_formula(fact)) {
        return facts_imply(facts, fact->form, FACT_DEPTH);
    }
    Term term = facts_normalise(facts, fact->form);
    if (interval_includes(fact->range, facts_estimate(facts, term))) {
        return true;
    }
    Interval range = facts_range_of_normal(facts, term);
    return interval_is_empty(range) || interval_includes(fact->range, range);
}

bool facts_imply_all(const Facts *facts, const Facts *others) {
    if (facts->is_contradictory || others->is_contradictory) {
        return facts->is_contradictory;
    }
    for (uint32_t i = 0; i < others->count; i++) {
        if (!facts_imply_fact(facts, &others->items[i])) {
            return false;
        }
    }
    return true;
}

void facts_separate(Facts *facts, Term cell) {
    Term differences = term_true();
    for (uint32_t i = 0; cell_array(cell) != NULL && i < facts->count; i++) {
        Term known = facts->items[i].form;
        if (known->kind == TERM_SELECT && known->sort == SORT_INTEGER &&
            known == facts->items[i].pivot && cell_array(known) == cell_array(cell) &&
            !mentions_any_index(known) &&
            term_is_false(facts_normalise(
                facts, term_equal(cell, term_integer(facts->items[i].range.low))))) {
            differences = term_and(differences, term_not(cells_coincide(cell, known)));
        }
    }
    facts_assume(facts, differences);
}
