/* What one step of one thread does to a node. */
#pragma once

#include "portfolio/termination/graph.h"
#include "portfolio/termination/tracking.h"
#include "shared/program/liveness.h"

typedef struct {
    Graph *graph;
    Tracking *tracking;
    const Liveness *liveness;
} Stepper;

/* A link without its ends and grants, and the node that it leads to but for the automaton's state.
 */
typedef struct {
    Link link;
    GraphNode *target; /* the caller frees it */
} Advance;

Advance advance_from_start(const Stepper *stepper);

/* Takes the step that the passage names. The target is NULL if the guard is plainly false. */
Advance advance_by(const Stepper *stepper, const GraphNode *node, Passage passage);

static inline size_t node_size(const GraphNode *node) {
    return sizeof(GraphNode) + node->known_count * sizeof(Change);
}
