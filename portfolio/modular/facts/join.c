/* The join guesses forms that may be bounded on both sides, and keeps the hull of their ranges. A
 * guess can be idle but not wrong: every range is asked of both sides. */
#include "portfolio/modular/facts/join.h"

#include "portfolio/modular/facts/forms.h"

enum { MAX_SLOPE = 4096, MAX_TILTS = 3, MAX_RELATIONS = 12 };

typedef struct {
    Term form;
    Interval ranges[2];
} Candidate;

typedef struct {
    const Facts *sides[2];
    JoinMode mode;
    const Thresholds *thresholds;
    Facts *result;
    GArray *candidates;
    unsigned relations; /* bounds on sums that the result has been given */
    uint64_t differing; /* the variables of the facts that only one side has */
} Join;

static bool is_common(const Join *join, unsigned side, const Fact *fact) {
    const Fact *other = facts_find(join->sides[1 - side], fact->form);
    return other != NULL && other->pivot == fact->pivot &&
           interval_is_same(other->range, fact->range);
}

static Candidate *candidate_at(const Join *join, guint i) {
    return &g_array_index(join->candidates, Candidate, i);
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
        if (fact_is_formula(fact) || is_common(join, side, fact)) {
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
        if (fact_is_formula(fact) || !interval_is_point(fact->range) || is_common(join, 0, fact) ||
            fact->form->kind == TERM_MOD || mentions_any_index(fact->form)) {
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

/* How far a form moved, if it is constant on both sides; else 0. */
static Number shift_of(const Candidate *candidate) {
    return interval_is_point(candidate->ranges[0]) && interval_is_point(candidate->ranges[1])
               ? candidate->ranges[1].low - candidate->ranges[0].low
               : 0;
}

static void propose_tilt(Join *join, Candidate moved, Term form, Number before, Number after) {
    if (before != after && !is_huge(before) && !is_huge(after) && form_length(form) <= 2 &&
        magnitude(after - before) <= MAX_SLOPE) {
        propose(join, term_sum(0, 2, (Number[]){shift_of(&moved), before - after},
                               (Term[]){form, moved.form}));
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

static Number join_bound(const Join *join, Term form, Number before, Number hull, Number none) {
    if (hull == before) {
        return form->kind == TERM_SUM && is_huge(hull) && facts_find(join->sides[0], form) == NULL
                   ? none
                   : hull;
    }
    Number bound =
        join->mode == JOIN_EXACT ? hull : thresholds_widen(join->thresholds, form, before, hull);
    return form->kind == TERM_SUM && is_huge(bound) ? none : bound;
}

/* Between two ranges of an atom lies a stride, or at least a gap. */
static void keep_gap(Join *join, const Candidate *candidate) {
    bool rises = candidate->ranges[0].high < candidate->ranges[1].low;
    Number below = candidate->ranges[rises ? 0 : 1].high;
    Number above = candidate->ranges[rises ? 1 : 0].low;
    Term form = candidate->form;
    if (form->kind == TERM_SUM || below >= above || below + 1 == above) {
        return;
    }
    if (shift_of(candidate) != 0 && above - below <= MAX_SLOPE) {
        facts_bound(join->result, term_mod(form, term_integer(above - below)),
                    interval_point(number_mod(below, above - below)));
    } else {
        facts_assume(join->result, term_or(term_at_most(form, term_integer(below)),
                                           term_at_most(term_integer(above), form)));
    }
}

/* Equalities first, so that the rest is stored in normal form at once; then single atoms, so that
 * the bounds on sums which they imply are not stored at all. */
static unsigned keeping_pass(const Candidate *candidate) {
    if (interval_is_point(interval_hull(candidate->ranges[0], candidate->ranges[1]))) {
        return 0;
    }
    return candidate->form->kind == TERM_SUM ? 2 : 1;
}

static bool is_worth_keeping(const Join *join, Term form, Interval range) {
    return join->relations < MAX_RELATIONS &&
           (form_length(form) == 2 || !interval_includes(range, facts_range(join->result, form)));
}

static void keep(Join *join, const Candidate *candidate) {
    Interval before = candidate->ranges[0];
    Interval hull = interval_hull(before, candidate->ranges[1]);
    Interval range = {join_bound(join, candidate->form, before.low, hull.low, NUMBER_MIN),
                      join_bound(join, candidate->form, before.high, hull.high, NUMBER_MAX)};
    uint32_t count = join->result->count;
    if (keeping_pass(candidate) < 2 || is_worth_keeping(join, candidate->form, range)) {
        facts_bound(join->result, candidate->form, range);
        join->relations += keeping_pass(candidate) == 2 && join->result->count > count;
    }
}

static void keep_formulas(Join *join, unsigned side) {
    const Facts *facts = join->sides[side];
    for (uint32_t i = 0; i < facts->count; i++) {
        const Fact *fact = &facts->items[i];
        if (fact_is_formula(fact) && !is_common(join, side, fact) &&
            facts_imply_fact(join->sides[1 - side], fact)) {
            facts_add(join->result, fact);
        }
    }
}

/* A guess is tried only where its scalars move. */
static void keep_guesses(Join *join) {
    const GPtrArray *guesses = thresholds_guesses(join->thresholds);
    for (guint i = 0; i < guesses->len; i++) {
        Fact guess = {.form = guesses->pdata[i]};
        bool is_apt = true;
        for (const Term *each = variables_of(guess.form); *each != NULL; each++) {
            is_apt &= is_any_index(*each) || (join->differing & (*each)->variable_mask) != 0 ||
                      (*each)->sort != SORT_INTEGER;
        }
        if (is_apt && facts_find(join->result, guess.form) == NULL &&
            facts_imply_fact(join->sides[1], &guess) && facts_imply_fact(join->sides[0], &guess)) {
            facts_add(join->result, &guess);
        }
    }
}

/* A side on which a form has no value has no states. */
static const Facts *only_feasible_side(const Join *join) {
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

static void propose_all(Join *join) {
    propose_from_side(join, 0);
    propose_from_side(join, 1);
    if (only_feasible_side(join) == NULL) {
        propose_tilts(join);
        propose_equalities(join);
    }
    if (join->mode == JOIN_WIDEN) {
        propose_tested_relations(join);
    }
}

/* Nothing is derived here, so a chain of these is no longer than the first has bounds. */
static Facts *drop_broken(const Facts *first, const Facts *second) {
    Facts *result = facts_new(first->variables);
    for (uint32_t i = 0; i < first->count; i++) {
        Fact fact = first->items[i];
        if (!facts_imply_fact(second, &fact)) {
            Interval range =
                fact_is_formula(&fact) ? interval_everything() : facts_range(second, fact.form);
            fact = (Fact){fact.form,
                          NULL,
                          {range.low >= fact.range.low ? fact.range.low : NUMBER_MIN,
                           range.high <= fact.range.high ? fact.range.high : NUMBER_MAX}};
            if (interval_is_everything(fact.range)) {
                continue;
            }
        }
        facts_insert(result, fact);
    }
    return result;
}

Facts *facts_join(const Facts *first, const Facts *second, JoinMode mode,
                  const Thresholds *thresholds) {
    if (mode == JOIN_DROP) {
        return first->is_contradictory ? facts_copy(second) : drop_broken(first, second);
    }
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    Join join = {{first, second}, mode, thresholds, .candidates = candidates};
    propose_all(&join);
    if (only_feasible_side(&join) != NULL) {
        return facts_copy(only_feasible_side(&join));
    }
    join.result = facts_new(first->variables);
    for (uint32_t i = 0; i < first->count; i++) {
        if (is_common(&join, 0, &first->items[i])) {
            facts_insert(join.result, first->items[i]);
        }
    }
    for (unsigned pass = 0; pass < 3; pass++) {
        for (guint i = 0; i < candidates->len; i++) {
            if (keeping_pass(candidate_at(&join, i)) == pass) {
                keep(&join, candidate_at(&join, i));
            }
        }
    }
    if (thresholds != NULL) {
        keep_guesses(&join);
    }
    keep_formulas(&join, 0);
    if (mode == JOIN_EXACT) {
        keep_formulas(&join, 1);
        for (guint i = 0; i < candidates->len; i++) {
            keep_gap(&join, candidate_at(&join, i));
        }
    }
    return join.result;
}
