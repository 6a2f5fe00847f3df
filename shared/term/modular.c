/* Division, remainders, wrapping and the operations on bits. */
#include <assert.h>

#include "shared/term/node.h"

enum {
    MAX_MASK_RUNS = 4,          /* a mask with more runs of ones stays a TERM_BIT_AND */
    SMALL_COEFFICIENT = 1 << 20 /* times a 64-bit value, far from overflowing a Number */
};

/* The number nearest to 0 that is congruent to `value`. */
static Number least_residue(Number value, Number modulus) {
    Number residue = number_mod(value, modulus);
    return residue > modulus / 2 ? residue - modulus : residue;
}

static bool is_small(Number coefficient) {
    return coefficient > -SMALL_COEFFICIENT && coefficient < SMALL_COEFFICIENT;
}

/* Whether `factor * term` is certain to stay well within a Number for 64-bit variables. */
static bool scales_safely(Number factor, Term term) {
    Linear sum = linear_view(&term);
    bool is_safe = is_small(factor) && is_small(sum.constant >> 64);
    for (size_t i = 0; is_safe && i < sum.count; i++) {
        TermKind kind = sum.atoms[i]->kind;
        is_safe = is_small(sum.coefficients[i]) && is_small(factor * sum.coefficients[i]) &&
                  (kind == TERM_VARIABLE || kind == TERM_SELECT || kind == TERM_WRAP ||
                   (is_small(sum.atoms[i]->low >> 64) && is_small(sum.atoms[i]->high >> 64)));
    }
    return is_safe;
}

/* Drops a wrap or remainder that makes no difference modulo `modulus`. */
static Term unwrap(Number coefficient, Term atom, Number modulus) {
    Number period = 0;
    if (atom->kind == TERM_WRAP) {
        period = number_power_of_two(atom->width);
    } else if (atom->kind == TERM_MOD && term_is_constant(atom->arguments[1])) {
        period = atom->arguments[1]->value;
    }
    bool is_needless =
        period > 0 && period % modulus == 0 && scales_safely(coefficient, atom->arguments[0]);
    return is_needless ? atom->arguments[0] : atom;
}

static Term reduce_once(Term term, Number modulus) {
    Linear sum = linear_view(&term);
    g_autofree Number *coefficients = g_new(Number, sum.count);
    TermList atoms;
    term_list_start(&atoms, sum.count);
    for (size_t i = 0; i < sum.count; i++) {
        coefficients[i] = least_residue(sum.coefficients[i], modulus);
        term_list_add(&atoms, unwrap(coefficients[i], sum.atoms[i], modulus));
    }
    Term reduced =
        term_sum(least_residue(sum.constant, modulus), sum.count, coefficients, atoms.items);
    term_list_end(&atoms);
    return reduced;
}

/* A simpler term that is congruent to `term`. */
static Term reduce_modulo(Term term, Number modulus) {
    for (;;) {
        Term reduced = reduce_once(term, modulus);
        if (reduced == term) {
            return term;
        }
        term = reduced;
    }
}

/* The term congruent to `term` from `low` up to `low + modulus`, if one constant shifts all its
 * values there; else NULL. */
static Term shift_into_period(Term term, Number low, Number modulus) {
    Number least = 0;
    Number greatest = 0;
    if (term->low == NUMBER_MIN || term->high == NUMBER_MAX ||
        !number_add(term->low, -low, &least) || !number_add(term->high, -low, &greatest)) {
        return NULL;
    }
    Number period = number_div(least, modulus);
    if (period != number_div(greatest, modulus)) {
        return NULL;
    }
    return term_sum(0, 2, (Number[]){1, -period}, (Term[]){term, term_integer(modulus)});
}

/* Moves the operation into a choice of constants if all other arguments are constants; else NULL.
 */
static Term split_if_closed(const struct TermNode *shape) {
    for (unsigned i = 0; i < shape->arity; i++) {
        if (term_is_choice_of_constants(shape->arguments[i]) &&
            (shape->arity == 1 || term_is_constant(shape->arguments[1 - i]))) {
            return term_split_choice(shape, i);
        }
    }
    return NULL;
}

static Term split_or_intern(const struct TermNode *shape) {
    Term split = split_if_closed(shape);
    return split != NULL ? split : term_intern(shape);
}

static Term finish_division(TermKind kind, Term dividend, Term divisor) {
    struct TermNode shape = {.kind = kind, .arity = 2, .arguments = (Term[]){dividend, divisor}};
    /* Splitting the divisor makes the term linear. */
    return term_is_choice_of_constants(divisor) ? term_split_choice(&shape, 1)
                                                : split_or_intern(&shape);
}

/* (divisor * q + r) div divisor is q + r div divisor. NULL if q is 0. */
static Term extract_multiples(Term dividend, Number divisor) {
    Linear sum = linear_view(&dividend);
    g_autofree Number *whole = g_new(Number, sum.count);
    g_autofree Number *rest = g_new(Number, sum.count);
    Number offset = least_residue(sum.constant, divisor);
    bool has_multiple = offset != sum.constant;
    for (size_t i = 0; i < sum.count; i++) {
        bool is_multiple = sum.coefficients[i] % divisor == 0;
        whole[i] = is_multiple ? sum.coefficients[i] / divisor : 0;
        rest[i] = is_multiple ? 0 : sum.coefficients[i];
        has_multiple |= is_multiple;
    }
    if (!has_multiple) {
        return NULL;
    }
    Number periods = number_div(sum.constant, divisor) + (offset < 0);
    return term_add(term_sum(periods, sum.count, whole, sum.atoms),
                    term_div(term_sum(offset, sum.count, rest, sum.atoms), term_integer(divisor)));
}

/* The divisor is at least 2, and the dividend is no constant. */
static Term divide_by_constant(Term dividend, Number divisor) {
    if (dividend->low != NUMBER_MIN && dividend->high != NUMBER_MAX &&
        number_div(dividend->low, divisor) == number_div(dividend->high, divisor)) {
        return term_integer(number_div(dividend->low, divisor));
    }
    Term extracted = extract_multiples(dividend, divisor);
    if (extracted != NULL) {
        return extracted;
    }
    Linear sum = linear_view(&dividend);
    Number common = number_gcd(linear_content(&sum), divisor);
    if (common > 1) {
        return term_div(linear_divide(&sum, common, number_div(sum.constant, common)),
                        term_integer(divisor / common));
    }
    Number both = 0;
    if (dividend->kind == TERM_DIV && term_is_constant(dividend->arguments[1]) &&
        number_multiply(dividend->arguments[1]->value, divisor, &both) && both > 0) {
        return term_div(dividend->arguments[0], term_integer(both));
    }
    return finish_division(TERM_DIV, dividend, term_integer(divisor));
}

Term term_div(Term dividend, Term divisor) {
    assert(dividend->sort == SORT_INTEGER && divisor->sort == SORT_INTEGER);
    if (dividend == term_integer(0) || divisor == term_integer(0)) {
        return term_integer(0);
    }
    if (!term_is_constant(divisor) || divisor->value == NUMBER_MIN) {
        return finish_division(TERM_DIV, dividend, divisor);
    }
    if (divisor->value < 0) {
        return term_scale(-1, term_div(dividend, term_integer(-divisor->value)));
    }
    if (term_is_constant(dividend)) {
        return term_integer(number_div(dividend->value, divisor->value));
    }
    return divisor->value == 1 ? dividend : divide_by_constant(dividend, divisor->value);
}

/* The modulus is positive, and the dividend is no constant. */
static Term remainder_by_constant(Term dividend, Number modulus) {
    Term shifted = shift_into_period(dividend, 0, modulus);
    if (shifted != NULL) {
        return shifted;
    }
    Term reduced = reduce_modulo(dividend, modulus);
    if (reduced != dividend) {
        return term_mod(reduced, term_integer(modulus));
    }
    Linear sum = linear_view(&dividend);
    Number common = number_gcd(linear_content(&sum), modulus);
    if (common == 1) {
        return finish_division(TERM_MOD, dividend, term_integer(modulus));
    }
    Term inner = term_mod(linear_divide(&sum, common, number_div(sum.constant, common)),
                          term_integer(modulus / common));
    return term_sum(number_mod(sum.constant, common), 1, &common, &inner);
}

Term term_mod(Term dividend, Term divisor) {
    assert(dividend->sort == SORT_INTEGER && divisor->sort == SORT_INTEGER);
    if (dividend == term_integer(0) || divisor == term_integer(0)) {
        return dividend;
    }
    if (dividend == divisor) {
        return term_integer(0);
    }
    if (!term_is_constant(divisor) || divisor->value == NUMBER_MIN) {
        return finish_division(TERM_MOD, dividend, divisor);
    }
    if (term_is_constant(dividend)) {
        return term_integer(number_mod(dividend->value, divisor->value));
    }
    return remainder_by_constant(dividend, ABS(divisor->value));
}

static bool is_unfolded_product(Term term) {
    return term->kind == TERM_PRODUCT && term_is_constant(term->arguments[0]) &&
           term_is_constant(term->arguments[1]);
}

Term term_wrap(Term term, unsigned width, bool is_signed) {
    assert(term->sort == SORT_INTEGER && width >= 1 && width <= 64);
    if (term_is_constant(term)) {
        return term_integer(number_wrap(term->value, width, is_signed));
    }
    if (is_unfolded_product(term)) {
        uint64_t bits = (uint64_t)term->arguments[0]->value * (uint64_t)term->arguments[1]->value;
        return term_integer(number_wrap(bits, width, is_signed));
    }
    Number modulus = number_power_of_two(width);
    Term shifted = shift_into_period(term, is_signed ? -modulus / 2 : 0, modulus);
    if (shifted != NULL) {
        return shifted;
    }
    Term reduced = term->kind == TERM_VARIABLE ? term : reduce_modulo(term, modulus);
    if (reduced != term) {
        return term_wrap(reduced, width, is_signed);
    }
    return split_or_intern(&(struct TermNode){.kind = TERM_WRAP,
                                              .width = (uint8_t)width,
                                              .is_signed = is_signed,
                                              .arity = 1,
                                              .arguments = &term});
}

/* Each run of ones in the mask cuts out one field. NULL if there are too many. */
static Term apply_mask(Term term, Number mask) {
    Number weights[MAX_MASK_RUNS];
    Term fields[MAX_MASK_RUNS];
    size_t count = 0;
    for (; mask != 0; count++) {
        if (count == MAX_MASK_RUNS) {
            return NULL;
        }
        Number lowest = mask & -mask;
        Number above = (mask + lowest) & ~mask;
        weights[count] = lowest;
        fields[count] =
            term_mod(term_div(term, term_integer(lowest)), term_integer(above / lowest));
        mask &= mask + lowest;
    }
    return term_sum(0, count, weights, fields);
}

static bool is_bit(Term term) { return term->low >= 0 && term->high <= 1; }

Term term_bit_and(Term left, Term right, unsigned width) {
    assert(left->sort == SORT_INTEGER && right->sort == SORT_INTEGER && width >= 1 && width <= 64);
    Term first = term_precedes(right, left) ? right : left;
    Term second = first == left ? right : left;
    if (first == second) {
        return term_wrap(first, width, false);
    }
    if (term_is_constant(first)) {
        Number mask = number_wrap(first->value, width, false);
        Term masked = term_is_constant(second) ? term_integer(mask & second->value)
                                               : apply_mask(second, mask);
        if (masked != NULL) {
            return masked;
        }
    }
    if (is_bit(first) && is_bit(second)) {
        Term one = term_integer(1);
        return term_choice(term_and(term_equal(first, one), term_equal(second, one)), one,
                           term_integer(0));
    }
    struct TermNode shape = {.kind = TERM_BIT_AND,
                             .width = (uint8_t)width,
                             .arity = 2,
                             .arguments = (Term[]){first, second}};
    if (term_is_choice_of_constants(first) || term_is_choice_of_constants(second)) {
        return term_split_choice(&shape, term_is_choice_of_constants(first) ? 0 : 1);
    }
    return term_intern(&shape);
}

Term term_power_of_two(Term exponent) {
    assert(exponent->sort == SORT_INTEGER);
    if (exponent->high < 0 || exponent->low > 63) {
        return term_integer(0);
    }
    if (term_is_constant(exponent)) {
        return term_integer(number_power_of_two((unsigned)exponent->value));
    }
    return split_or_intern(
        &(struct TermNode){.kind = TERM_POWER_OF_TWO, .arity = 1, .arguments = &exponent});
}
