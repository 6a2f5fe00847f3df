/* Questions that the linear facts answer, with every atom taken as an unknown of its own. */
#include "portfolio/modular/facts/forms.h"
#include "portfolio/modular/facts/rows.h"

/* A solved equality says nothing of the other atoms, unless its pivot has a meaning of its own. */
static bool is_constraint(const Fact *fact) {
    if (fact_is_formula(fact)) {
        return false;
    }
    return fact->pivot == NULL ? fact->form->kind == TERM_SUM || fact->form->kind == TERM_DIV ||
                                     fact->form->kind == TERM_MOD
                               : fact->pivot->kind == TERM_DIV || fact->pivot->kind == TERM_MOD;
}

static bool constrains(const Fact *fact, Term atom) {
    Term form = fact->form;
    if ((form->variable_mask & atom->variable_mask) == 0 || !is_constraint(fact)) {
        return false;
    }
    return form_coefficient_of(form, atom) != 0 ||
           (form->kind != TERM_SUM && form_coefficient_of(form->arguments[0], atom) != 0);
}

/* Adds the facts that are connected to the atoms from `first` on, nearest first. Products are
 * related only for a refutation: in a join, the bounds that come of them would breed. */
static void gather(Rows *rows, const Facts *facts, uint32_t first, bool relates_products) {
    for (uint32_t i = first; i < rows->atom_count; i++) {
        Term atom = rows->atoms[i];
        rows_describe(rows, facts, atom);
        if (relates_products && atom->kind == TERM_PRODUCT) {
            rows_relate_product(rows, facts, atom);
        }
        for (uint32_t j = 0; j < facts->count; j++) {
            const Fact *fact = &facts->items[j];
            if (constrains(fact, atom)) {
                rows_add(rows, fact->form, fact->range);
            }
        }
    }
}

static bool is_constrained(const Facts *facts, Term form) {
    for (uint32_t i = 0; i < form_length(form); i++) {
        Term atom = form_atom(form, i);
        for (uint32_t j = 0; j < facts->count; j++) {
            if (constrains(&facts->items[j], atom)) {
                return true;
            }
        }
        if (atom->kind == TERM_DIV || atom->kind == TERM_MOD) {
            return true;
        }
    }
    return false;
}

Interval facts_range_of_normal(const Facts *facts, Term term) {
    Interval range = facts_estimate(facts, term);
    Linear linear = linear_of(term);
    if (linear.form == NULL || !is_constrained(facts, linear.form)) {
        return range;
    }
    /* An unknown that no fact mentions, since no array has that many dimensions. */
    Term value = any_index(G_MAXUINT8);
    Rows rows;
    rows_clear(&rows);
    rows_add(&rows, value, interval_everything());
    rows_add(&rows, term_subtract(linear.form, value), interval_point(0));
    gather(&rows, facts, 1, false);
    rows_eliminate(&rows, ~(AtomSet)1);
    if (rows.is_contradictory) {
        return (Interval){1, 0};
    }
    Interval scaled = interval_scale(linear.factor, rows.bounds[0]);
    return interval_meet(range, interval_add(scaled, interval_point(linear.constant)));
}

Interval facts_range(const Facts *facts, Term term) {
    return facts_range_of_normal(facts, facts_normalise(facts, term));
}

bool facts_are_infeasible(const Facts *facts, uint64_t mask) {
    Rows rows;
    rows_clear(&rows);
    for (uint32_t i = 0; i < facts->count && !facts->is_contradictory; i++) {
        const Fact *fact = &facts->items[i];
        if ((fact->form->variable_mask & mask) != 0 &&
            (is_constraint(fact) || fact->form->kind == TERM_PRODUCT)) {
            rows_add(&rows, fact->form, fact->range);
        }
    }
    gather(&rows, facts, 0, true);
    rows_eliminate(&rows, ~(AtomSet)0);
    return facts->is_contradictory || rows.is_contradictory;
}
