/* Equations and inequalities. */
#include <assert.h>

#include "shared/term/node.h"

static Term compare_to_zero(TermKind kind, Term term);

/* Whether splitting on all its atoms, which are then choices, leaves few comparisons of constants
 * and at most one other. */
static bool is_worth_splitting(const Linear *sum) {
    if (sum->count == 1) {
        return term_is_small_choice(sum->atoms[0]) && node_of(sum->atoms[0])->open_leaves <= 1;
    }
    return sum->count == 2 && term_is_choice_of_constants(sum->atoms[0]) &&
           term_is_choice_of_constants(sum->atoms[1]) &&
           node_of(sum->atoms[0])->leaves * node_of(sum->atoms[1])->leaves <= SMALL_CHOICE;
}

static Term split_comparison(TermKind kind, const Linear *sum) {
    Term choice = sum->atoms[0];
    Term branches[2];
    for (unsigned i = 0; i < 2; i++) {
        Term atoms[] = {choice->arguments[i + 1], sum->atoms[sum->count - 1]};
        branches[i] =
            compare_to_zero(kind, term_sum(sum->constant, sum->count, sum->coefficients, atoms));
    }
    return term_choice(choice->arguments[0], branches[0], branches[1]);
}

static Term compare_to_zero(TermKind kind, Term term) {
    if (term->low > 0 || (kind == TERM_IS_ZERO && term->high < 0)) {
        return term_false();
    }
    if (term->high <= 0 && (kind == TERM_AT_MOST_ZERO || term->low == 0)) {
        return term_true();
    }
    Linear sum = linear_view(&term);
    if (is_worth_splitting(&sum)) {
        return split_comparison(kind, &sum);
    }
    Number divisor = linear_content(&sum);
    if (kind == TERM_IS_ZERO && divisor > 1 && sum.constant % divisor != 0) {
        return term_false();
    }
    if (kind == TERM_IS_ZERO && sum.coefficients[0] < 0) {
        divisor = -divisor;
    }
    if (divisor != 1) {
        /* An inequality's constant is rounded up, since the rest is an integer. */
        term = linear_divide(&sum, divisor, -number_div(-sum.constant, divisor));
    }
    return term_intern_operation(kind, SORT_BOOLEAN, 1, &term);
}

static Term equivalence(Term left, Term right) {
    if (term_is_constant(left)) {
        return left->value ? right : term_not(right);
    }
    if (node_of(left)->rank == node_of(right)->rank && left == term_not(right)) {
        return term_false();
    }
    if (left->kind == TERM_NOT) {
        return term_not(term_equal(left->arguments[0], right));
    }
    if (right->kind == TERM_NOT) {
        return term_not(term_equal(left, right->arguments[0]));
    }
    return term_intern_operation(TERM_SAME, SORT_BOOLEAN, 2, (Term[]){left, right});
}

Term term_equal(Term left, Term right) {
    assert(left->sort == right->sort);
    if (left == right || (term_is_constant(left) && term_is_constant(right))) {
        return term_boolean(left == right);
    }
    Term first = term_precedes(right, left) ? right : left;
    Term second = first == left ? right : left;
    if (left->sort == SORT_INTEGER) {
        return compare_to_zero(TERM_IS_ZERO,
                               first == term_integer(0) ? second : term_subtract(second, first));
    }
    if (left->sort == SORT_BOOLEAN) {
        return equivalence(first, second);
    }
    if (left->kind == TERM_FILLED && right->kind == TERM_FILLED) {
        return term_equal(left->arguments[0], right->arguments[0]);
    }
    return term_intern_operation(TERM_SAME, SORT_BOOLEAN, 2, (Term[]){first, second});
}

Term term_at_most(Term left, Term right) {
    assert(left->sort == SORT_INTEGER && right->sort == SORT_INTEGER);
    if (term_is_constant(left) && term_is_constant(right)) {
        return term_boolean(left->value <= right->value);
    }
    return compare_to_zero(TERM_AT_MOST_ZERO,
                           right == term_integer(0) ? left : term_subtract(left, right));
}

Term term_less(Term left, Term right) {
    assert(left->sort == SORT_INTEGER && right->sort == SORT_INTEGER);
    if (term_is_constant(left) && term_is_constant(right)) {
        return term_boolean(left->value < right->value);
    }
    return compare_to_zero(TERM_AT_MOST_ZERO,
                           term_sum(1, 2, (Number[]){1, -1}, (Term[]){left, right}));
}

Term term_within(Term term, Number low, Number high) {
    return term_and(low == NUMBER_MIN ? term_true() : term_at_most(term_integer(low), term),
                    high == NUMBER_MAX ? term_true() : term_at_most(term, term_integer(high)));
}
