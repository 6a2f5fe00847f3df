/* An inductive invariant as a finite set of nested graphs (ideal abstraction). */
#pragma once

#include "shared/rewriting/system.h"

/* Which smaller graphs a new graph is widened against. */
typedef enum {
    WIDEN_ANCESTORS, /* those that it came from */
    WIDEN_ANY,
    WIDEN_PATIENT, /* an ancestor that was itself larger than one of its own */
} Widening;

enum { COVER_ROOM = 250 };

/* Graphs (NestedGraph *) that include the initial graph and each successor of each of them. NULL if
 * they need more than `room` further nodes, or are too many, as when depth is not bounded. */
GPtrArray *cover_compute(const RewriteSystem *system, Widening widening, uint32_t room);

/* The first of the graphs that includes `graph`, but `preferred` before all; NO_ID if none does.
 * `images` is as for nested_includes. */
uint32_t cover_find(const GPtrArray *cover, const NestedGraph *graph, uint32_t preferred,
                    uint32_t *images);
