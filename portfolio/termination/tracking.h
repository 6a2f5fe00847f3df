/* Which variables the nodes of a graph keep the values of. */
#pragma once

#include "shared/program/program.h"

typedef enum {
    TRACK_FEW,       /* flags, locks and short counters */
    TRACK_CONSTANTS, /* only variables that are never given two values */
    TRACK_MANY,      /* nearly all, as in a search of states */
} TrackingLevel;

typedef struct {
    TrackingLevel level;
    /* By variable, with one more entry for all those that the graph adds. */
    bool *is_relevant; /* a guard, a thread's id or an atom depends on it */
    bool *is_tracked;
    uint32_t added;
    GHashTable *seen; /* from a variable and a step to the set of values given there */
    bool has_shrunk;
} Tracking;

Tracking tracking_new(const Program *program, TrackingLevel level);
void tracking_clear(Tracking *tracking);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tracking, tracking_clear)

static inline bool tracking_needs(const Tracking *tracking, Term variable) {
    return tracking->is_relevant[MIN(variable->symbol.variable, tracking->added)];
}

static inline bool tracking_has(const Tracking *tracking, Term variable) {
    return tracking->is_tracked[MIN(variable->symbol.variable, tracking->added)];
}

/* Whether a node is to keep this value, which `step` assigns. A variable that has had too many is
 * given up, and `has_shrunk` set: the graph is then best begun again. */
bool tracking_keeps(Tracking *tracking, StepId step, Term variable, Term value);
