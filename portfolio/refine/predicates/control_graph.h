/* A trace's control states and transitions as a graph, perhaps with the reduction's nearby loops.
 */
#pragma once

#include "portfolio/invariants/flow.h"
#include "portfolio/refine/predicates/predicates.h"

typedef struct {
    const Transition *transition;
    uint32_t target;
    bool is_optional; /* as for an Arc */
} Link;

/* For each node, the links (GArray of Link) that leave it. FLOW_ENTRY and FLOW_BAD are nodes.
 * With a `reduction`, the loops that the trace passes without going round them are added, so that
 * the first proof is already general. */
GPtrArray *control_graph_new(const Trace *trace, const ReductionView *reduction);

/* For building other such graphs. The empty one has FLOW_ENTRY and FLOW_BAD. */
GPtrArray *control_graph_empty(void);
uint32_t control_graph_add_node(GPtrArray *graph);
void control_graph_link(GPtrArray *graph, uint32_t node, Link link);
