/* The join guesses forms that may be bounded on both sides, and keeps the hull of their ranges. A
 * guess can be idle but not wrong: every range is asked of both sides. */
#include "portfolio/modular/facts/join.h"

#include "portfolio/modular/facts/candidates.h"

enum { MAX_RELATIONS = 12, FEW_FORMULAS = 4 };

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

/* The many gaps between evenly spaced values say no more than their stride does. */
static bool is_idle_gap(const Facts *facts, Term form, Number width) {
    unsigned formulas = 0;
    for (uint32_t i = 0; i < facts->count; i++) {
        formulas += fact_is_formula(&facts->items[i]);
    }
    return formulas >= FEW_FORMULAS &&
           interval_is_point(facts_range(facts, term_mod(form, term_integer(width))));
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
    } else if (!is_idle_gap(join->result, form, above - below)) {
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

/* A loop shifts each universal fact into a weaker one, which is not worth keeping beside it. */
static void keep_formulas(Join *join, unsigned side) {
    const Facts *facts = join->sides[side];
    for (uint32_t i = 0; i < facts->count; i++) {
        const Fact *fact = &facts->items[i];
        if (fact_is_formula(fact) && !join_is_common(join, side, fact) &&
            !(mentions_any_index(fact->form) && facts_imply_fact(join->result, fact)) &&
            facts_imply_fact(join->sides[1 - side], fact)) {
            facts_add(join->result, fact);
        }
    }
}

/* A guess is tried only where one of its scalars moves. */
static void keep_guesses(Join *join) {
    const GPtrArray *guesses = thresholds_guesses(join->thresholds);
    for (guint i = 0; i < guesses->len; i++) {
        Fact guess = {.form = guesses->pdata[i]};
        uint64_t scalars = 0;
        for (const Term *each = variables_of(guess.form); *each != NULL; each++) {
            bool is_scalar = !is_any_index(*each) && (*each)->sort == SORT_INTEGER;
            scalars |= is_scalar ? (*each)->variable_mask : 0;
        }
        bool is_apt = scalars == 0 || (join->differing & scalars) != 0;
        if (is_apt && facts_find(join->result, guess.form) == NULL &&
            facts_imply_fact(join->sides[1], &guess) && facts_imply_fact(join->sides[0], &guess)) {
            facts_add(join->result, &guess);
        }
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
    join_propose_all(&join);
    if (join_only_feasible_side(&join) != NULL) {
        return facts_copy(join_only_feasible_side(&join));
    }
    join.result = facts_new(first->variables);
    for (uint32_t i = 0; i < first->count; i++) {
        if (join_is_common(&join, 0, &first->items[i])) {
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
