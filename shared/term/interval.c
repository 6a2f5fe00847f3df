/* Arithmetic on ranges, and the bounds that follow from a term's structure alone. */
#include "shared/term/interval.h"

#include "shared/term/node.h"

static bool is_bound(Number end) { return end != NUMBER_MIN && end != NUMBER_MAX; }

static Number add_ends(Number first, Number second, Number none) {
    Number sum = 0;
    return first != none && second != none && number_add(first, second, &sum) ? sum : none;
}

Interval interval_add(Interval first, Interval second) {
    return (Interval){add_ends(first.low, second.low, NUMBER_MIN),
                      add_ends(first.high, second.high, NUMBER_MAX)};
}

static Number scale_end(Number factor, Number end, Number none) {
    Number product = 0;
    if (factor == -1) {
        return is_bound(end) ? -end : none;
    }
    if (factor == (int64_t)factor && end == (int64_t)end) {
        return (Number)(int64_t)factor * (int64_t)end;
    }
    return is_bound(end) && number_multiply(factor, end, &product) ? product : none;
}

Interval interval_scale(Number factor, Interval range) {
    if (factor == 0 || factor == 1) {
        return factor == 0 ? interval_point(0) : range;
    }
    return (Interval){scale_end(factor, factor > 0 ? range.low : range.high, NUMBER_MIN),
                      scale_end(factor, factor > 0 ? range.high : range.low, NUMBER_MAX)};
}

static Interval bound_sum(Term sum, const Interval *arguments) {
    Interval total = interval_point(sum->value);
    for (uint32_t i = 0; i < sum->arity; i++) {
        total = interval_add(total, interval_scale(sum->coefficients[i], arguments[i]));
    }
    return total;
}

static Interval bound_product(Term product, Interval left, Interval right) {
    Interval range = interval_everything();
    if (is_bound(left.low) && is_bound(left.high)) {
        range = interval_hull(interval_scale(left.low, right), interval_scale(left.high, right));
    }
    if (product->arguments[0] == product->arguments[1] || (left.low >= 0 && right.low >= 0)) {
        range.low = MAX(range.low, 0);
    }
    return range;
}

static Interval bound_quotient(Interval dividend, Interval divisor) {
    if (interval_is_point(divisor) && divisor.low > 0) {
        return (Interval){
            dividend.low == NUMBER_MIN ? NUMBER_MIN : number_div(dividend.low, divisor.low),
            dividend.high == NUMBER_MAX ? NUMBER_MAX : number_div(dividend.high, divisor.low)};
    }
    if (dividend.low >= 0 && divisor.low >= 0) {
        return (Interval){0, dividend.high};
    }
    /* No divisor makes the magnitude larger. */
    return interval_hull(dividend, interval_scale(-1, dividend));
}

static Interval bound_remainder(Interval dividend, Interval divisor) {
    Interval range = interval_everything();
    if (divisor.low > 0) {
        range = (Interval){0, add_ends(divisor.high, -1, NUMBER_MAX)};
    }
    return dividend.low >= 0 ? interval_meet(range, (Interval){0, dividend.high}) : range;
}

static Interval bound_wrap(Term wrap, Interval argument) {
    Number low = wrap->is_signed ? -number_power_of_two(wrap->width - 1U) : 0;
    Interval range = {low, low + number_power_of_two(wrap->width) - 1};
    return interval_includes(range, argument) ? argument : range;
}

static Interval bound_bit_and(Term term, const Interval *arguments) {
    Interval range = {0, number_power_of_two(term->width) - 1};
    for (unsigned i = 0; i < 2; i++) {
        if (arguments[i].low >= 0) {
            range.high = MIN(range.high, arguments[i].high);
        }
    }
    return range;
}

static Interval bound_power_of_two(Interval exponent) {
    Interval exact = {0, 63};
    if (interval_is_empty(exponent) || !interval_includes(exact, exponent)) {
        return (Interval){0, number_power_of_two((unsigned)exact.high)};
    }
    return (Interval){number_power_of_two((unsigned)exponent.low),
                      number_power_of_two((unsigned)exponent.high)};
}

Interval interval_of_operation(Term term, const Interval *arguments) {
    switch (term->kind) {
    case TERM_CONSTANT: return interval_point(term->value);
    case TERM_SUM: return bound_sum(term, arguments);
    case TERM_PRODUCT: return bound_product(term, arguments[0], arguments[1]);
    case TERM_DIV: return bound_quotient(arguments[0], arguments[1]);
    case TERM_MOD: return bound_remainder(arguments[0], arguments[1]);
    case TERM_WRAP: return bound_wrap(term, arguments[0]);
    case TERM_BIT_AND: return bound_bit_and(term, arguments);
    case TERM_POWER_OF_TWO: return bound_power_of_two(arguments[0]);
    case TERM_CHOICE: return interval_hull(arguments[1], arguments[2]);
    default: return interval_everything();
    }
}

void term_derive_bounds(struct TermNode *term) {
    Interval nearby[SHORT_LIST] = {0};
    Interval *arguments = term->arity <= SHORT_LIST ? nearby : g_new0(Interval, term->arity);
    for (uint32_t i = 0; i < term->arity; i++) {
        arguments[i] = (Interval){term->arguments[i]->low, term->arguments[i]->high};
    }
    Interval range = interval_of_operation(term, arguments);
    term->low = range.low;
    term->high = range.high;
    if (arguments != nearby) {
        g_free(arguments);
    }
}
