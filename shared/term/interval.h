/* Ranges of integers. NUMBER_MIN and NUMBER_MAX stand for no bound, and so does a result that would
 * overflow. */
#pragma once

#include "shared/term/term.h"

typedef struct {
    Number low, high;
} Interval;

static inline Interval interval_everything(void) { return (Interval){NUMBER_MIN, NUMBER_MAX}; }
static inline Interval interval_nothing(void) { return (Interval){NUMBER_MAX, NUMBER_MIN}; }
static inline Interval interval_point(Number value) { return (Interval){value, value}; }

static inline bool interval_is_empty(Interval range) { return range.low > range.high; }
static inline bool interval_is_point(Interval range) {
    return range.low == range.high && range.low != NUMBER_MIN && range.low != NUMBER_MAX;
}
static inline bool interval_is_everything(Interval range) {
    return range.low == NUMBER_MIN && range.high == NUMBER_MAX;
}
static inline bool interval_contains(Interval range, Number value) {
    return range.low <= value && value <= range.high;
}
static inline bool interval_includes(Interval outer, Interval inner) {
    return outer.low <= inner.low && inner.high <= outer.high;
}
static inline bool interval_is_same(Interval first, Interval second) {
    return first.low == second.low && first.high == second.high;
}
static inline Interval interval_meet(Interval first, Interval second) {
    return (Interval){MAX(first.low, second.low), MIN(first.high, second.high)};
}
static inline Interval interval_hull(Interval first, Interval second) {
    return (Interval){MIN(first.low, second.low), MAX(first.high, second.high)};
}

Interval interval_add(Interval first, Interval second);
Interval interval_scale(Number factor, Interval range);

/* Bounds on an integer term whose arguments lie in these ranges, one for each. Those of arguments
 * that are no integers are ignored. */
Interval interval_of_operation(Term term, const Interval *arguments);
