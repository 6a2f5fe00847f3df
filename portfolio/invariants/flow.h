/* A small sequential program: a graph whose arcs are stretches of straight code. */
#pragma once

#include "portfolio/invariants/effect.h"

/* Runs start at FLOW_ENTRY in any state. No arc enters it, and none leaves FLOW_BAD. */
enum { FLOW_ENTRY = 0, FLOW_BAD = 1 };

typedef struct {
    uint32_t from, to;
    const Effect *effect;
    bool is_optional; /* it leads to FLOW_BAD, and is worth ruling out, but need not be */
} Arc;

typedef struct {
    const Program *program; /* gives the variables their ranges, and says which are inputs */
    uint32_t node_count;
    GArray *arcs;           /* Arc */
    const GPtrArray *hints; /* NULL, or formulas that are worth trying as invariants */
} Flow;

static inline const Arc *flow_arc(const Flow *flow, size_t index) {
    return &g_array_index(flow->arcs, Arc, index);
}

/* For each node, the variables (GPtrArray of Term) whose values may matter from there on. */
GPtrArray *flow_live_variables(const Flow *flow);

/* For each arc, whether it lies on a cycle. */
bool *flow_cyclic_arcs(const Flow *flow);

/* For each node, the least number of arcs from it to FLOW_BAD, none of them optional; NO_ID if
 * there is no way. */
uint32_t *flow_distances(const Flow *flow);
