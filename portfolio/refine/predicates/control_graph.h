/* A trace's control states and transitions as a graph, perhaps with the reduction's nearby loops.
 */
#pragma once

#include "portfolio/invariants/flow.h"
#include "portfolio/refine/predicates/predicates.h"

typedef struct {
    const Transition *transition;
    uint32_t target;
} Link;

/* For each node, the links (GArray of Link) that leave it. FLOW_ENTRY and FLOW_BAD are nodes.
 * With a `reduction`, the loops that the trace passes without going round them are added, so that
 * the first proof is already general. */
GPtrArray *control_graph_new(const Trace *trace, const ReductionView *reduction);

/* The same for all of a reduction that can lead to a bad state; NULL if that is large. */
GPtrArray *control_graph_of_reduction(const ReductionView *reduction);
