/* The integers that facet computes with: wide enough for the product of two signed 64-bit values.
 *
 * They stand for mathematical integers. Arithmetic that may leave this width must notice
 * (__builtin_add_overflow and its kin) and give up, never wrap. */
#pragma once

#include <stdbool.h>

__extension__ typedef __int128 Number;

/* The ends of a range that has no bound. */
#define NUMBER_MAX ((((Number)1 << 126) - 1) * 2 + 1)
#define NUMBER_MIN (-NUMBER_MAX - 1)

/* 2 to the power `exponent`, which is below 127. */
static inline Number number_power_of_two(unsigned exponent) { return (Number)1 << exponent; }

/* Arithmetic that returns false on overflow. NUMBER_MIN counts as one, so results can be negated.
 */
static inline bool number_add(Number left, Number right, Number *sum) {
    return !__builtin_add_overflow(left, right, sum) && *sum != NUMBER_MIN;
}
static inline bool number_multiply(Number left, Number right, Number *product) {
    return !__builtin_mul_overflow(left, right, product) && *product != NUMBER_MIN;
}

/* Division as in SMT-LIB: the remainder is never negative. The divisor is not 0, and not -1
 * for a quotient of NUMBER_MIN. */
Number number_div(Number dividend, Number divisor);
Number number_mod(Number dividend, Number divisor);

/* The greatest common divisor; never negative, and 0 only for two zeros. It must fit. */
Number number_gcd(Number left, Number right);

/* The integer of `width` bits (1 to 64) that is congruent to `value`. */
Number number_wrap(Number value, unsigned width, bool is_signed);

/* Decimal text, by value so that it can stand in a printf call: number_text(n).text. */
typedef struct {
    char text[42];
} NumberText;
NumberText number_text(Number value);

/* Reads decimal text with an optional sign. False if it is malformed or does not fit. */
bool number_parse(const char *text, Number *value);
