#include "shared/frontend/c/integer.h"

#include <assert.h>

enum { MIN_UNBOUNDED_WIDTH = 32 };

Integer integer_constant(Number value) { return (Integer){term_integer(value), value, value}; }

Integer integer_of_type(Term term, unsigned width, bool is_signed) {
    assert(width >= 1 && width <= MAX_INTEGER_WIDTH);
    Number low = is_signed ? -number_power_of_two(width - 1) : 0;
    return (Integer){term, low, low + number_power_of_two(width) - 1};
}

static Integer ranged(Term term, Number low, Number high) {
    return term_is_constant(term) ? integer_constant(term->value) : (Integer){term, low, high};
}

Integer integer_from_condition(Term condition) {
    return ranged(term_choice(condition, term_integer(1), term_integer(0)), 0, 1);
}

Integer integer_choice(Term condition, Integer then, Integer otherwise) {
    return ranged(term_choice(condition, then.term, otherwise.term), MIN(then.low, otherwise.low),
                  MAX(then.high, otherwise.high));
}

static bool has_reading(Integer integer, unsigned width, bool is_signed) {
    Integer type = integer_of_type(NULL, width, is_signed);
    return type.low <= integer.low && integer.high <= type.high;
}

Integer integer_read(Integer integer, unsigned width, bool is_signed) {
    if (has_reading(integer, width, is_signed)) {
        return integer;
    }
    Integer type = integer_of_type(NULL, width, is_signed);
    return ranged(term_wrap(integer.term, width, is_signed), type.low, type.high);
}

Integer integer_read_either(Integer integer, unsigned width) {
    bool is_within =
        integer.low >= -number_power_of_two(width - 1) && integer.high < number_power_of_two(width);
    return is_within ? integer : integer_read(integer, width, false);
}

/* The condition that `integer` lies from `low` to `high`, without what its range guarantees. */
static Term lies_within(Integer integer, Number low, Number high) {
    return term_within(integer.term, integer.low >= low ? NUMBER_MIN : low,
                       integer.high <= high ? NUMBER_MAX : high);
}

static Term equal(Integer left, Integer right, unsigned width) {
    Number low = MIN(left.low, right.low);
    Number high = MAX(left.high, right.high);
    if (low > NUMBER_MIN && high < low + number_power_of_two(width)) {
        return term_equal(left.term, right.term);
    }
    bool is_signed = has_reading(term_is_constant(left.term) ? right : left, width, true);
    return term_equal(integer_read(left, width, is_signed).term,
                      integer_read(right, width, is_signed).term);
}

Term integer_is_nonzero(Integer integer, unsigned width) {
    Number period = number_power_of_two(width);
    if (integer.low > -period && integer.high < period) {
        return term_not(term_equal(integer.term, term_integer(0)));
    }
    return term_not(equal(integer, integer_constant(0), width));
}

static Number magnitude(Integer integer) { return MAX(-(integer.low + 1), integer.high); }

/* Keeps sums of wrapping operations far from the ends of a Number. */
static Integer tamed(Integer integer, unsigned width) {
    bool is_tame = magnitude(integer) < number_power_of_two(MAX_INTEGER_WIDTH + 8);
    return is_tame ? integer : integer_read(integer, width, false);
}

static Integer product(Integer left, Integer right) {
    Number corners[] = {left.low * right.low, left.low * right.high, left.high * right.low,
                        left.high * right.high};
    Number low = MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3]));
    Number high = MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3]));
    return ranged(term_multiply(left.term, right.term), low, high);
}

static Integer wrapping_product(Integer left, Integer right, unsigned width) {
    Number bound = 0;
    if (__builtin_mul_overflow(magnitude(left) + 1, magnitude(right) + 1, &bound) ||
        bound > number_power_of_two(2 * MAX_INTEGER_WIDTH - 2)) {
        return product(integer_read(left, width, true), integer_read(right, width, true));
    }
    return product(left, right);
}

static Integer sum(Integer left, Integer right) {
    return ranged(term_add(left.term, right.term), left.low + right.low, left.high + right.high);
}

static Integer difference(Integer left, Integer right) {
    return ranged(term_subtract(left.term, right.term), left.low - right.high,
                  left.high - right.low);
}

static Integer power_of_two(Integer exponent, unsigned width) {
    return ranged(term_power_of_two(exponent.term), 1, number_power_of_two(width - 1));
}

/* Narrows an exact result to the signed range, which it must fit. */
static Computed checked(Integer exact, unsigned width) {
    Integer type = integer_of_type(exact.term, width, true);
    Integer value = {exact.term, CLAMP(exact.low, type.low, type.high),
                     CLAMP(exact.high, type.low, type.high)};
    return (Computed){value, term_true(), lies_within(exact, type.low, type.high)};
}

static Computed total(Integer value) { return (Computed){value, term_true(), term_true()}; }

static Computed ring_operation(Operator operation, bool is_signed, unsigned width, Integer left,
                               Integer right) {
    left = is_signed ? integer_read(left, width, true) : tamed(left, width);
    right = is_signed ? integer_read(right, width, true) : tamed(right, width);
    Integer exact = operation == OPERATOR_ADD        ? sum(left, right)
                    : operation == OPERATOR_SUBTRACT ? difference(left, right)
                                                     : wrapping_product(left, right, width);
    return is_signed ? checked(exact, width) : total(exact);
}

static Computed shift(Operator operation, bool is_signed, unsigned width, Integer left,
                      Integer right) {
    Integer amount = integer_read(right, width, has_reading(right, width, true) && width > 1);
    Integer factor = power_of_two(amount, width);
    Computed result;
    if (operation == OPERATOR_SHIFT_RIGHT) {
        left = integer_read(left, width, is_signed);
        Number least = MAX(factor.low, 1);
        result = total(ranged(term_div(left.term, factor.term), MIN(number_div(left.low, least), 0),
                              MAX(number_div(left.high, least), 0)));
    } else if (is_signed) {
        result = checked(product(integer_read(left, width, true), factor), width);
    } else {
        result = total(wrapping_product(tamed(left, width), factor, width));
    }
    result.defined = lies_within(amount, 0, width - 1);
    return result;
}

/* C divides towards zero, terms towards a remainder that is never negative. */
static Computed division(Operator operation, bool is_signed, unsigned width, Integer left,
                         Integer right) {
    left = integer_read(left, width, is_signed);
    right = integer_read(right, width, is_signed);
    Term (*apply)(Term, Term) = operation == OPERATOR_DIVIDE ? term_div : term_mod;
    Term term = apply(left.term, right.term);
    if (left.low < 0) {
        term = term_choice(term_at_most(term_integer(0), left.term), term,
                           term_scale(-1, apply(term_scale(-1, left.term), right.term)));
    }
    Number bound = MAX(-left.low, left.high);
    if (operation == OPERATOR_REMAINDER) {
        bound = MIN(bound, MAX(MAX(-right.low, right.high) - 1, 0));
    } else if (right.low > 0) {
        bound /= right.low;
    }
    Integer type = integer_of_type(term, width, is_signed);
    bool may_be_negative = left.low < 0 || (operation == OPERATOR_DIVIDE && right.low < 0);
    Computed result =
        total(ranged(term, may_be_negative ? MAX(-bound, type.low) : 0, MIN(bound, type.high)));
    result.defined = right.low > 0 ? term_true() : integer_is_nonzero(right, width);
    if (is_signed && left.low == type.low && right.low < 0) {
        result.fits = term_not(term_and(term_equal(left.term, term_integer(type.low)),
                                        term_equal(right.term, term_integer(-1))));
    }
    return result;
}

static unsigned bit_length(Number value) {
    unsigned length = 1;
    while (value >> length != 0) {
        length++;
    }
    return length;
}

static Integer logical(Operator operation, Integer left, Integer right) {
    Term first = integer_is_nonzero(left, 1);
    Term second = integer_is_nonzero(right, 1);
    return integer_from_condition(operation == OPERATOR_AND  ? term_and(first, second)
                                  : operation == OPERATOR_OR ? term_or(first, second)
                                                             : term_not(term_equal(first, second)));
}

/* All three bit operations follow from one: a|b = a + b - (a&b), and a^b = a + b - 2(a&b). */
static Integer bitwise(Operator operation, unsigned width, Integer left, Integer right) {
    Integer first = integer_read(left, width, false);
    Integer second = integer_read(right, width, false);
    if (first.high <= 1 && second.high <= 1) {
        return logical(operation, first, second);
    }
    if (operation == OPERATOR_XOR && second.low == number_power_of_two(width) - 1) {
        return difference(integer_constant(-1), tamed(left, width));
    }
    Number common_high = MIN(first.high, second.high);
    Term common = term_bit_and(left.term, right.term, bit_length(common_high));
    if (operation == OPERATOR_AND) {
        return ranged(common, 0, common_high);
    }
    Term term = term_subtract(term_add(first.term, second.term),
                              term_scale(operation == OPERATOR_OR ? 1 : 2, common));
    return ranged(term, 0, number_power_of_two(bit_length(MAX(first.high, second.high))) - 1);
}

static Term overflows(Operator operation, bool is_signed, unsigned width, Integer left,
                      Integer right) {
    left = integer_read(left, width, is_signed);
    right = integer_read(right, width, is_signed);
    Integer type = integer_of_type(NULL, width, is_signed);
    if (operation == OPERATOR_MULTIPLY_OVERFLOWS && !is_signed) {
        /* The product of two unsigned 64-bit values may not fit a Number. */
        return term_and(integer_is_nonzero(right, width),
                        term_less(term_div(term_integer(type.high), right.term), left.term));
    }
    Integer exact = operation == OPERATOR_ADD_OVERFLOWS        ? sum(left, right)
                    : operation == OPERATOR_SUBTRACT_OVERFLOWS ? difference(left, right)
                                                               : product(left, right);
    return term_not(lies_within(exact, type.low, type.high));
}

Computed integer_apply(Operator operation, bool is_signed, unsigned width, Integer left,
                       Integer right) {
    switch (operation) {
    case OPERATOR_ADD:
    case OPERATOR_SUBTRACT:
    case OPERATOR_MULTIPLY: return ring_operation(operation, is_signed, width, left, right);
    case OPERATOR_SHIFT_LEFT:
    case OPERATOR_SHIFT_RIGHT: return shift(operation, is_signed, width, left, right);
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER: return division(operation, is_signed, width, left, right);
    case OPERATOR_AND:
    case OPERATOR_OR:
    case OPERATOR_XOR: return total(bitwise(operation, width, left, right));
    case OPERATOR_EXTEND: return total(integer_read(left, width, is_signed));
    case OPERATOR_TRUNCATE: return total(left);
    case OPERATOR_EQUAL: return total(integer_from_condition(equal(left, right, width)));
    case OPERATOR_LESS:
        return total(integer_from_condition(term_less(integer_read(left, width, is_signed).term,
                                                      integer_read(right, width, is_signed).term)));
    default:
        return total(integer_from_condition(overflows(operation, is_signed, width, left, right)));
    }
}

static bool is_unbounded(Integer integer, unsigned width) {
    return width >= MIN_UNBOUNDED_WIDTH && has_reading(integer, width, true) &&
           integer.high - integer.low > INT32_MAX;
}

Term integer_has_outgrown(Integer integer, unsigned width) {
    Integer type = integer_of_type(NULL, width, true);
    return is_unbounded(integer, width) ? term_not(term_within(integer.term, type.low, type.high))
                                        : term_false();
}

/* What the bits of `own` above its type add to an AND. There, `other` repeats its sign. */
static Term excess(Integer own, Integer other, unsigned width) {
    Term above = term_subtract(own.term, term_wrap(own.term, width, true));
    return term_choice(term_less(other.term, term_integer(0)), above, term_integer(0));
}

/* Of two signed readings, of which at most one has outgrown the type. */
static Term unbounded_and(Integer left, Integer right, unsigned width) {
    if (right.high < 0 && term_is_constant(right.term)) {
        Integer cleared = bitwise(OPERATOR_AND, width, left, integer_constant(~right.high));
        return term_subtract(left.term, cleared.term);
    }
    Term within = bitwise(OPERATOR_AND, width, left, right).term;
    return term_add(term_wrap(within, width, true),
                    term_add(excess(left, right, width), excess(right, left, width)));
}

static Computed unbounded_bitwise(Operator operation, unsigned width, Integer left, Integer right) {
    Term both = term_and(integer_has_outgrown(left, width), integer_has_outgrown(right, width));
    left = integer_read(left, width, true);
    right = integer_read(right, width, true);
    if (operation == OPERATOR_AND && MAX(left.low, right.low) >= 0) {
        return total(bitwise(operation, width, left, right));
    }
    Term term = unbounded_and(left, right, width);
    if (operation != OPERATOR_AND) {
        term = term_subtract(term_add(left.term, right.term),
                             term_scale(operation == OPERATOR_OR ? 1 : 2, term));
    }
    return (Computed){integer_of_type(term, width, true), term_true(), term_not(both)};
}

Computed integer_apply_unbounded(Operator operation, bool is_signed, unsigned width, Integer left,
                                 Integer right) {
    bool is_bitwise =
        operation == OPERATOR_AND || operation == OPERATOR_OR || operation == OPERATOR_XOR;
    if (is_bitwise && (is_unbounded(left, width) || is_unbounded(right, width))) {
        return unbounded_bitwise(operation, width, left, right);
    }
    Computed computed = integer_apply(operation, is_signed, width, left, right);
    bool is_quotient = operation == OPERATOR_DIVIDE || operation == OPERATOR_SHIFT_RIGHT;
    if (!term_is_true(computed.fits) || (is_quotient && is_signed && is_unbounded(left, width))) {
        computed.value = integer_of_type(computed.value.term, width, true);
    }
    computed.fits = term_true();
    return computed;
}
