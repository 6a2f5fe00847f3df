/* The axes of the refinement engine, and a strategy's choices on them. */
#pragma once

#include "portfolio/engine.h"

enum { AXIS_ORDER, AXIS_COMMUTE, AXIS_SLEEP, AXIS_PREDICATES, AXIS_GUARDS };

typedef enum {
    COMMUTE_CONDITIONAL,
    COMMUTE_NONE,
    COMMUTE_SYNTACTIC,
    COMMUTE_SEMANTIC,
    COMMUTE_ABSTRACT,
    COMMUTE_STRATIFIED,
} CommuteKind;

typedef enum { SLEEP_MEMBRANE, SLEEP_NONE, SLEEP_SETS, SLEEP_REVISIT } SleepKind;

typedef enum { GUARDS_KEPT, GUARDS_LAZY } GuardsKind;

extern const Axis guards_axis;
extern const Axis commute_axis;
extern const Axis sleep_axis;

static inline CommuteKind strategy_commute(const Strategy *strategy) {
    return (CommuteKind)strategy->choices[AXIS_COMMUTE].value;
}

static inline SleepKind strategy_sleep(const Strategy *strategy) {
    return (SleepKind)strategy->choices[AXIS_SLEEP].value;
}

/* The engine's `refusal`. */
const char *axes_refusal(const Strategy *strategy);
