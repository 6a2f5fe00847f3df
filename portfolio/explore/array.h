/* Arrays as immutable maps that share their parts.
 *
 * An array is a default, and a radix tree of the cells that differ from it. The tree's shape
 * depends only on its contents and its nodes are pooled, so arrays with the same cells are the same
 * word, and a store takes time and space logarithmic in the number of cells. Indices are plain. */
#pragma once

#include "portfolio/explore/value.h"

enum { BRANCH_BITS = 3, BRANCH_WIDTH = 1 << BRANCH_BITS };

typedef struct {
    Value fill;  /* what the other cells hold; or VALUE_ABSENT, and then they are those of: */
    Value base;  /* a symbolic array, as a term */
    Value cells; /* a Branch, or VALUE_ABSENT */
} Array;

/* The cells whose index starts with `prefix`. Unless `shift` is 0, it has at least two children. */
typedef struct {
    uint64_t prefix; /* the index without its low shift + BRANCH_BITS bits */
    uint64_t shift;
    Value children[BRANCH_WIDTH]; /* elements if `shift` is 0, else branches; or VALUE_ABSENT */
} Branch;

static inline const Array *array_at(const Pool *arrays, Value array) {
    return (const Array *)pool_entry(arrays, (PoolId)array)->words;
}
static inline const Branch *branch_at(const Pool *arrays, Value branch) {
    return (const Branch *)pool_entry(arrays, (PoolId)branch)->words;
}

/* In the following, `array` may also be a term. */
Value array_filled(Pool *arrays, Value element);
Value array_select(Pool *arrays, Value array, Value index);
Value array_store(Pool *arrays, Value array, Value index, Value element);

/* The cell if it differs from the default, else VALUE_ABSENT. */
Value array_lookup(const Pool *arrays, Value array, Value index);

/* Puts a cell back to the default. */
Value array_erase(Pool *arrays, Value array, Value index);

/* Visits the cells that differ from the default. The visitor may add to the pool. */
typedef void (*CellVisitor)(Value index, Value element, void *context);
void array_for_each(const Pool *arrays, Value array, CellVisitor visit, void *context);
