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
 * `reduction` may be NULL. */
GPtrArray *control_graph_new(const Trace *trace, const ReductionView *reduction);
