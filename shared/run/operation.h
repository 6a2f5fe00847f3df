/* The meaning of each operator on integers and Booleans (0 or 1), for interpreters. */
#pragma once

#include "shared/term/term.h"

/* Adds summand `index` of a TERM_SUM, whose argument is `value`, to `total`. False on overflow. */
static inline bool operation_add_summand(Term sum, uint32_t index, Number value, Number *total) {
    return number_multiply(sum->coefficients[index], value, &value) &&
           number_add(*total, value, total);
}

/* Applies an operator from TERM_PRODUCT to TERM_NOT; one with a single argument ignores `right`.
 * False on overflow. */
static inline bool operation_apply(Term term, Number left, Number right, Number *result) {
    switch (term->kind) {
    case TERM_PRODUCT: return number_multiply(left, right, result);
    case TERM_DIV:
        if (left == NUMBER_MIN) {
            return false;
        }
        *result = right == 0 ? 0 : number_div(left, right);
        break;
    case TERM_MOD: *result = right == 0 ? left : number_mod(left, right); break;
    case TERM_WRAP: *result = number_wrap(left, term->width, term->is_signed); break;
    case TERM_BIT_AND: *result = number_wrap(left & right, term->width, false); break;
    case TERM_POWER_OF_TWO:
        *result = left >= 0 && left <= 63 ? number_power_of_two((unsigned)left) : 0;
        break;
    case TERM_IS_ZERO:
    case TERM_NOT: *result = left == 0; break;
    case TERM_AT_MOST_ZERO: *result = left <= 0; break;
    case TERM_SAME: *result = left == right; break;
    default: g_assert_not_reached();
    }
    return true;
}
