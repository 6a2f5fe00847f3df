#include "shared/simplify/cases.h"

enum { MAX_SPLITS = 3, MAX_DEPTH = 12 };

/* The term itself, one of its summands, or either of those below a comparison; else NULL. */
static Term outer_choice(Term term) {
    term = term->kind == TERM_NOT ? term->arguments[0] : term;
    term =
        term->kind == TERM_IS_ZERO || term->kind == TERM_AT_MOST_ZERO ? term->arguments[0] : term;
    for (uint32_t i = 0; term->kind == TERM_SUM && i < term->arity; i++) {
        if (term->arguments[i]->kind == TERM_CHOICE) {
            return term->arguments[i];
        }
    }
    return term->kind == TERM_CHOICE ? term : NULL;
}

static Interval split(Valuation *valuation, Term term, unsigned splits_left) {
    Interval whole = valuation_range(valuation, term);
    Term choice = outer_choice(term);
    if (choice == NULL || splits_left == 0 || interval_is_point(whole)) {
        return whole;
    }
    Interval cases = {NUMBER_MAX, NUMBER_MIN};
    for (int holds = 0; holds <= 1; holds++) {
        ValuationMark mark = valuation_mark(valuation);
        if (valuation_decide(valuation, choice->arguments[0], holds)) {
            Term branch = valuation_simplify(valuation, term);
            cases = interval_hull(cases, split(valuation, branch, splits_left - 1));
        }
        valuation_retract(valuation, mark);
    }
    /* If the two disagree, the assumptions cannot hold, and any range is right. */
    Interval both = interval_meet(whole, cases);
    if (!interval_is_empty(both)) {
        return both;
    }
    return interval_is_empty(cases) ? whole : cases;
}

Interval range_by_cases(Valuation *valuation, Term term) {
    return split(valuation, term, term->depth <= MAX_DEPTH ? MAX_SPLITS : 0);
}
