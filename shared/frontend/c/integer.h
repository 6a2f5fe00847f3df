/* C's integer operations, written as terms over mathematical integers.
 *
 * LLVM's integers have a width but no sign. An Integer is any term that is congruent to the bits
 * modulo 2^width, with a range. An operation wraps an operand only if it needs one particular
 * reading and the range does not already give it, so most arithmetic stays linear. */
#pragma once

#include "shared/term/term.h"

enum { MAX_INTEGER_WIDTH = 64 };

typedef struct {
    Term term;
    Number low, high;
} Integer;

typedef enum {
    OPERATOR_ADD, /* these four may not overflow if they are signed, and wrap if they are not */
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_XOR,
    OPERATOR_EXTEND, /* of the left operand alone */
    OPERATOR_TRUNCATE,
    OPERATOR_EQUAL, /* from here on the result is 0 or 1 */
    OPERATOR_LESS,
    OPERATOR_ADD_OVERFLOWS,
    OPERATOR_SUBTRACT_OVERFLOWS,
    OPERATOR_MULTIPLY_OVERFLOWS,
} Operator;

typedef struct {
    Integer value; /* meaningful only where both conditions hold */
    Term defined;  /* no division by zero, no shift past the width */
    Term fits;     /* no signed overflow */
} Computed;

Integer integer_constant(Number value);

/* Any value of the type with this width and sign; the caller supplies the term. */
Integer integer_of_type(Term term, unsigned width, bool is_signed);

/* 1 where `condition` holds, else 0. */
Integer integer_from_condition(Term condition);

Term integer_is_nonzero(Integer integer, unsigned width);

/* The one representative that a C type with this width and sign has. */
Integer integer_read(Integer integer, unsigned width, bool is_signed);

/* A representative within the union of the signed and the unsigned range. */
Integer integer_read_either(Integer integer, unsigned width);

Integer integer_choice(Term condition, Integer then, Integer otherwise);

/* `width` is that of the operands. */
Computed integer_apply(Operator operation, bool is_signed, unsigned width, Integer left,
                       Integer right);

/* For liveness, a signed int or anything wider has no bounds. A range that is all of such a type
 * then stands for all integers. This is the condition that the value lies outside the type. */
Term integer_has_outgrown(Integer integer, unsigned width);

/* As integer_apply, on such integers. `fits` says where the result is known, which is everywhere
 * but in a bit operation on two operands that have outgrown their type. */
Computed integer_apply_unbounded(Operator operation, bool is_signed, unsigned width, Integer left,
                                 Integer right);
