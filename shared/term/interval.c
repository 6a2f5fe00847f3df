/* The bounds that follow from a term's structure alone. */
#include "shared/term/node.h"

static bool is_bounded(Term term) { return term->low != NUMBER_MIN && term->high != NUMBER_MAX; }

static void set_bounds(struct TermNode *term, Number low, Number high) {
    term->low = low;
    term->high = high;
}

/* The least or greatest value of a sum, or `none`. */
static Number sum_end(Term sum, Number none) {
    Number total = sum->value;
    for (uint32_t i = 0; i < sum->arity; i++) {
        bool takes_high = (sum->coefficients[i] > 0) == (none == NUMBER_MAX);
        Number end = takes_high ? sum->arguments[i]->high : sum->arguments[i]->low;
        if (end == (takes_high ? NUMBER_MAX : NUMBER_MIN) ||
            !number_multiply(end, sum->coefficients[i], &end) || !number_add(total, end, &total)) {
            return none;
        }
    }
    return total;
}

static void bound_product(struct TermNode *product, Term left, Term right) {
    if (left == right || (left->low >= 0 && right->low >= 0)) {
        product->low = 0;
    }
    Number corners[4];
    if (is_bounded(left) && is_bounded(right) &&
        number_multiply(left->low, right->low, &corners[0]) &&
        number_multiply(left->low, right->high, &corners[1]) &&
        number_multiply(left->high, right->low, &corners[2]) &&
        number_multiply(left->high, right->high, &corners[3])) {
        Number least = MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3]));
        product->low = MAX(product->low, least);
        product->high = MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3]));
    }
}

static void bound_quotient(struct TermNode *quotient, Term dividend, Term divisor) {
    if (term_is_constant(divisor) && divisor->value > 0) {
        if (dividend->low != NUMBER_MIN) {
            quotient->low = number_div(dividend->low, divisor->value);
        }
        if (dividend->high != NUMBER_MAX) {
            quotient->high = number_div(dividend->high, divisor->value);
        }
    } else if (dividend->low >= 0 && divisor->low >= 0) {
        set_bounds(quotient, 0, dividend->high);
    }
}

static void bound_remainder(struct TermNode *remainder, Term dividend, Term divisor) {
    if (divisor->low > 0) {
        set_bounds(remainder, 0, divisor->high == NUMBER_MAX ? NUMBER_MAX : divisor->high - 1);
    }
    if (dividend->low >= 0) {
        set_bounds(remainder, 0, MIN(remainder->high, dividend->high));
    }
}

static void bound_bit_and(struct TermNode *term) {
    set_bounds(term, 0, number_power_of_two(term->width) - 1);
    for (unsigned i = 0; i < 2; i++) {
        if (term->arguments[i]->low >= 0) {
            term->high = MIN(term->high, term->arguments[i]->high);
        }
    }
}

void term_derive_bounds(struct TermNode *term) {
    const Term *arguments = term->arguments;
    set_bounds(term, NUMBER_MIN, NUMBER_MAX);
    switch (term->kind) {
    case TERM_CONSTANT: set_bounds(term, term->value, term->value); break;
    case TERM_SUM: set_bounds(term, sum_end(term, NUMBER_MIN), sum_end(term, NUMBER_MAX)); break;
    case TERM_PRODUCT: bound_product(term, arguments[0], arguments[1]); break;
    case TERM_DIV: bound_quotient(term, arguments[0], arguments[1]); break;
    case TERM_MOD: bound_remainder(term, arguments[0], arguments[1]); break;
    case TERM_WRAP:
        term->low = term->is_signed ? -number_power_of_two(term->width - 1U) : 0;
        term->high = term->low + number_power_of_two(term->width) - 1;
        break;
    case TERM_BIT_AND: bound_bit_and(term); break;
    case TERM_POWER_OF_TWO: set_bounds(term, 0, number_power_of_two(63)); break;
    case TERM_CHOICE:
        set_bounds(term, MIN(arguments[1]->low, arguments[2]->low),
                   MAX(arguments[1]->high, arguments[2]->high));
        break;
    default: break;
    }
}
