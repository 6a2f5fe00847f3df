/* Comparisons of one sum with several constants: which imply which, and how they merge. */
#include <stdlib.h>

#include "shared/term/node.h"

bool bound_read(Term literal, bool is_negated, Bound *bound) {
    if (literal->kind == TERM_NOT) {
        literal = literal->arguments[0];
        is_negated = !is_negated;
    }
    if (literal->kind != TERM_IS_ZERO && literal->kind != TERM_AT_MOST_ZERO) {
        return false;
    }
    bound->sum = linear_view(literal->arguments);
    if (ABS(bound->sum.constant) > NUMBER_MAX / 2) {
        return false; /* so that limits can move by a few without overflow */
    }
    bound->sign = bound->sum.coefficients[0] > 0 ? 1 : -1;
    bound->limit = -bound->sign * bound->sum.constant;
    if (literal->kind == TERM_IS_ZERO) {
        bound->kind = is_negated ? BOUND_EXCEPT : BOUND_EXACTLY;
    } else {
        bound->kind = (bound->sign > 0) != is_negated ? BOUND_AT_MOST : BOUND_AT_LEAST;
        bound->limit += is_negated ? bound->sign : 0;
    }
    return true;
}

bool bound_shares_sum(const Bound *left, const Bound *right) {
    return linear_is_parallel(&left->sum, &right->sum, left->sign * right->sign);
}

static Number least_value(const Bound *bound) {
    return bound->kind == BOUND_AT_LEAST || bound->kind == BOUND_EXACTLY ? bound->limit
                                                                         : NUMBER_MIN;
}

static Number greatest_value(const Bound *bound) {
    return bound->kind == BOUND_AT_MOST || bound->kind == BOUND_EXACTLY ? bound->limit : NUMBER_MAX;
}

bool bound_implies(const Bound *premise, const Bound *conclusion) {
    if (conclusion->kind != BOUND_EXCEPT) {
        return least_value(premise) >= least_value(conclusion) &&
               greatest_value(premise) <= greatest_value(conclusion);
    }
    return conclusion->limit < least_value(premise) ||
           conclusion->limit > greatest_value(premise) ||
           (premise->kind == BOUND_EXCEPT && premise->limit == conclusion->limit);
}

/* The values from `low` to `high`, except for the holes. */
typedef struct {
    Number low, high;
    Number *holes;
    size_t hole_count;
} Values;

static int compare_numbers(const void *left, const void *right) {
    Number first = *(const Number *)left;
    Number second = *(const Number *)right;
    return (first > second) - (first < second);
}

/* Moves the ends past holes that they touch, and keeps only the holes between them. */
static void trim_holes(Values *values) {
    qsort(values->holes, values->hole_count, sizeof(Number), compare_numbers);
    while (values->hole_count > 0 && values->holes[0] <= values->low) {
        values->low += values->holes[0] == values->low;
        values->holes++;
        values->hole_count--;
    }
    while (values->hole_count > 0 && values->holes[values->hole_count - 1] >= values->high) {
        values->high -= values->holes[--values->hole_count] == values->high;
    }
}

static size_t literal_count(const Values *values) {
    if (values->low >= values->high) {
        return 1;
    }
    return values->hole_count + (values->low != NUMBER_MIN) + (values->high != NUMBER_MAX);
}

static void add_literals(const Values *values, Term sum, TermList *literals) {
    if (values->low >= values->high) {
        term_list_add(literals, values->low == values->high
                                    ? term_equal(sum, term_integer(values->low))
                                    : term_false());
        return;
    }
    if (values->low != NUMBER_MIN) {
        term_list_add(literals, term_at_most(term_integer(values->low), sum));
    }
    if (values->high != NUMBER_MAX) {
        term_list_add(literals, term_at_most(sum, term_integer(values->high)));
    }
    for (size_t i = 0; i < values->hole_count; i++) {
        term_list_add(literals, term_not(term_equal(sum, term_integer(values->holes[i]))));
    }
}

bool bounds_merge(size_t count, const Term *literals, bool is_negated, TermList *merged) {
    Bound first;
    if (!bound_read(literals[0], is_negated, &first)) {
        return false;
    }
    g_autofree Number *holes = g_new(Number, count);
    Values values = {NUMBER_MIN, NUMBER_MAX, holes, 0};
    for (size_t i = 0; i < count; i++) {
        Bound bound;
        if (!bound_read(literals[i], is_negated, &bound) || !bound_shares_sum(&first, &bound)) {
            return false;
        }
        values.low = MAX(values.low, least_value(&bound));
        values.high = MIN(values.high, greatest_value(&bound));
        if (bound.kind == BOUND_EXCEPT) {
            holes[values.hole_count++] = bound.limit;
        }
    }
    trim_holes(&values);
    if (literal_count(&values) >= count) {
        return false;
    }
    size_t start = merged->count;
    add_literals(&values, linear_divide(&first.sum, first.sign, 0), merged);
    for (size_t i = start; is_negated && i < merged->count; i++) {
        merged->items[i] = term_not(merged->items[i]);
    }
    return true;
}
