/* Guesses at forms that may be bounded on both sides of a join. */
#include "portfolio/modular/facts/candidates.h"

enum { MAX_TILTS = 3 };

bool join_is_common(const Join *join, unsigned side, const Fact *fact) {
    const Fact *other = facts_find(join->sides[1 - side], fact->form);
    return other != NULL && other->pivot == fact->pivot &&
           interval_is_same(other->range, fact->range);
}

static void propose(Join *join, Term term) {
    Term form = linear_of(term).form;
    if (form == NULL || !form_is_modest(form)) {
        return;
    }
    for (guint i = 0; i < join->candidates->len; i++) {
        if (candidate_at(join, i)->form == form) {
            return;
        }
    }
    Candidate candidate = {form, {facts_range(join->sides[0], form), interval_everything()}};
    if (!interval_is_everything(candidate.ranges[0])) {
        candidate.ranges[1] = facts_range(join->sides[1], form);
        g_array_append_val(join->candidates, candidate);
    }
}

/* An equality says something of its pivot, and of the pivot in place of an atom that it equals. */
static void propose_from_equality(Join *join, const Facts *facts, const Fact *equality) {
    propose(join, equality->pivot);
    Term form = equality->form;
    if (form_length(form) != 2) {
        return;
    }
    Term atom = form_atom(form, form_atom(form, 0) == equality->pivot ? 1 : 0);
    for (uint32_t i = 0; magnitude(form_coefficient_of(form, atom)) == 1 && i < facts->count; i++) {
        const Fact *fact = &facts->items[i];
        if (fact != equality && !fact_is_formula(fact) && fact->form != atom &&
            has_part(fact->form, atom)) {
            propose(join,
                    replace_part(fact->form, atom, form_solve(form, atom, equality->range.low)));
        }
    }
}

static void propose_from_side(Join *join, unsigned side) {
    const Facts *facts = join->sides[side];
    for (uint32_t i = 0; i < facts->count; i++) {
        const Fact *fact = &facts->items[i];
        if (fact_is_formula(fact) || join_is_common(join, side, fact)) {
            continue;
        }
        join->differing |= fact->form->variable_mask;
        propose(join, fact->form);
        if (fact->pivot != NULL) {
            propose_from_equality(join, facts, fact);
        }
    }
}

/* An equality of the first side, as a term that is 0 there, and what is left of it on the second.
 */
typedef struct {
    Term zero, residue;
} Equation;

/* What must cancel next in a residue: an atom, or with NULL its constant. */
static Number leading_coefficient(Term residue, Term atom) {
    Linear linear = linear_of(residue);
    if (atom == NULL) {
        return linear.form == NULL ? linear.constant : 0;
    }
    return linear.form == NULL ? 0 : linear.factor * form_coefficient_of(linear.form, atom);
}

static void cancel(Equation *equation, const Equation *by) {
    Term form = linear_of(by->residue).form;
    Term atom = form == NULL ? NULL : form_atom(form, 0);
    Number factors[] = {leading_coefficient(by->residue, atom),
                        -leading_coefficient(equation->residue, atom)};
    if (factors[1] == 0) {
        return;
    }
    Number common = number_gcd(factors[0], factors[1]);
    factors[0] /= common;
    factors[1] /= common;
    if (magnitude(factors[0]) <= MAX_SLOPE && magnitude(factors[1]) <= MAX_SLOPE &&
        form_is_modest(equation->zero) && form_is_modest(equation->residue)) {
        equation->zero = term_sum(0, 2, factors, (Term[]){equation->zero, by->zero});
        equation->residue = term_sum(0, 2, factors, (Term[]){equation->residue, by->residue});
    }
}

/* The affine hull: combinations of the first side's equalities that leave nothing on the second. */
static void propose_equalities(Join *join) {
    g_autoptr(GArray) basis = g_array_new(FALSE, FALSE, sizeof(Equation));
    for (uint32_t i = 0; i < join->sides[0]->count; i++) {
        const Fact *fact = &join->sides[0]->items[i];
        if (fact_is_formula(fact) || !interval_is_point(fact->range) ||
            join_is_common(join, 0, fact) || fact->form->kind == TERM_MOD ||
            mentions_any_index(fact->form)) {
            continue;
        }
        Term zero = term_subtract(fact->form, term_integer(fact->range.low));
        Equation equation = {zero, facts_normalise(join->sides[1], zero)};
        for (guint j = 0; j < basis->len; j++) {
            cancel(&equation, &g_array_index(basis, Equation, j));
        }
        if (equation.residue == term_integer(0)) {
            propose(join, equation.zero);
        } else if (form_is_modest(equation.zero) && form_is_modest(equation.residue)) {
            g_array_append_val(basis, equation);
        }
    }
}

static void propose_tilt(Join *join, Candidate moved, Term form, Number before, Number after) {
    if (before == after || is_huge(before) || is_huge(after) || form_length(form) > 2) {
        return;
    }
    /* A huge bound that is halved moves less and less, but by 1 at least. */
    Number step = forms_keep_huge_bounds && magnitude(after - before) > MAX_SLOPE
                      ? CLAMP(after - before, -1, 1)
                      : after - before;
    if (magnitude(step) <= MAX_SLOPE) {
        propose(join,
                term_sum(0, 2, (Number[]){shift_of(&moved), -step}, (Term[]){form, moved.form}));
    }
}

/* Where one form steps from constant to constant and the bound of another moves, the two may go on
 * moving together: i = 0, n >= 0 and i = 1, n >= 1 give i <= n. */
static void propose_tilts(Join *join) {
    guint count = join->candidates->len;
    for (guint i = 0, tilts = 0; i < count && tilts < MAX_TILTS; i++) {
        Candidate moved = *candidate_at(join, i);
        if (shift_of(&moved) == 0 || mentions_any_index(moved.form) ||
            magnitude(shift_of(&moved)) > MAX_SLOPE) {
            continue;
        }
        tilts++;
        for (guint j = 0; j < count; j++) {
            Candidate other = *candidate_at(join, j);
            if (shift_of(&other) == 0 && other.form->kind != TERM_MOD &&
                !mentions_any_index(other.form)) {
                propose_tilt(join, moved, other.form, other.ranges[0].low, other.ranges[1].low);
                propose_tilt(join, moved, other.form, other.ranges[0].high, other.ranges[1].high);
            }
        }
    }
}

/* Relations that the program tests, and that only followed from bounds which are about to go. */
static void propose_tested_relations(Join *join) {
    uint64_t known = 0;
    for (uint32_t i = 0; i < join->sides[0]->count; i++) {
        known |= join->sides[0]->items[i].form->variable_mask;
    }
    const GPtrArray *relations = thresholds_relations(join->thresholds);
    for (guint i = 0; i < relations->len; i++) {
        Term form = relations->pdata[i];
        if ((form->variable_mask & join->differing) != 0 && (form->variable_mask & ~known) == 0) {
            propose(join, form);
        }
    }
}

/* A side on which a form has no value has no states. */
const Facts *join_only_feasible_side(const Join *join) {
    for (unsigned side = 0; side < 2; side++) {
        bool is_empty = join->sides[side]->is_contradictory;
        for (guint i = 0; i < join->candidates->len; i++) {
            is_empty |= interval_is_empty(candidate_at(join, i)->ranges[side]);
        }
        if (is_empty) {
            return join->sides[1 - side];
        }
    }
    return NULL;
}

void join_propose_all(Join *join) {
    propose_from_side(join, 0);
    propose_from_side(join, 1);
    if (join_only_feasible_side(join) == NULL) {
        propose_tilts(join);
        propose_equalities(join);
    }
    if (join->mode == JOIN_WIDEN) {
        propose_tested_relations(join);
    }
}
