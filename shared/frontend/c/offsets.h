/* Sets of byte offsets into an object, as arithmetic progressions. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/term/number.h"

/* low, low + stride, ..., high; the stride of a single offset is 0. If `high` is OFFSETS_UNBOUNDED
 * the set has no end on either side, and `low` is its least member that is not negative. */
typedef struct {
    int64_t low, high, stride;
} Offsets;

#define OFFSETS_UNBOUNDED INT64_MAX

static inline bool offsets_are_single(Offsets offsets) { return offsets.stride == 0; }
static inline bool offsets_are_bounded(Offsets offsets) {
    return offsets.high != OFFSETS_UNBOUNDED;
}

/* The results may be larger than asked for, but never smaller. */
Offsets offsets_single(Number offset);
Offsets offsets_shift(Offsets offsets, Number distance);

/* Adds every multiple of `stride`; or, if `count` is not 0, the first `count` of them. */
Offsets offsets_spread(Offsets offsets, Number stride, int64_t count);

/* An unbounded set that holds both, which differ. */
Offsets offsets_widen(Offsets first, Offsets second);

bool offsets_have(Offsets offsets, int64_t offset);
bool offsets_include(Offsets outer, Offsets inner);

/* The bytes from each offset of a set on. */
typedef struct {
    Offsets offsets;
    int64_t size; /* from 1 to 8 */
} Slice;

/* 0 if no byte lies in both. Otherwise the size of the largest cells that both can be cut into, so
 * that two cells which overlap are the same. */
int64_t slices_overlap(Slice first, Slice second);
