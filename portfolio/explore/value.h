/* The value of a variable, in one word. Equal words are equal values.
 *
 * Nearly all values are *plain*: an integer below 2^62, or a Boolean as 0 or 1. The words above
 * that refer to a term (a wider number, or something that depends on symbols) or to an array. */
#pragma once

#include "portfolio/explore/pool.h"
#include "shared/term/term.h"

typedef int64_t Value;

#define VALUE_TERM ((Value)4 << 60)   /* plus the term's address */
#define VALUE_ARRAY ((Value)5 << 60)  /* plus the PoolId of an Array */
#define VALUE_BRANCH ((Value)6 << 60) /* plus the PoolId of a Branch; only inside arrays */
#define VALUE_ABSENT ((Value)7 << 60) /* no value */

static inline bool value_is_plain(Value value) { return value < VALUE_TERM; }
static inline bool value_is_term(Value value) { return value >= VALUE_TERM && value < VALUE_ARRAY; }
static inline bool value_is_array(Value value) {
    return value >= VALUE_ARRAY && value < VALUE_BRANCH;
}

static inline Value value_box(Term term) { return VALUE_TERM + (Value)(uintptr_t)term; }
static inline Term value_unbox(Value value) {
    return (Term)(uintptr_t)(value - VALUE_TERM); // NOLINT(performance-no-int-to-ptr)
}

/* Arrays live in the pool `arrays`. */
Value value_from_term(Pool *arrays, Term term);
Term value_to_term(const Pool *arrays, Value value, Sort sort);

Value value_from_number(Number number);

/* Connectives on Booleans that may be symbolic. */
Value value_not(Value value);
Value value_and(Value left, Value right);

/* Whether two integers or two Booleans are equal. */
Value value_same(Value left, Value right, Sort sort);
