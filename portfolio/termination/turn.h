/* Whose turn it can be at a node of the graph. */
#pragma once

#include "portfolio/termination/graph.h"

/* The slot whose thread is inside an atomic section, or NO_ID. */
uint32_t node_atomic_slot(const Graph *graph, const GraphNode *node);

bool node_has_stopped(const Graph *graph, const GraphNode *node);

/* The condition under which `join`, taken from `slot`, can take the thread in `partner`. */
Term node_can_join(const Graph *graph, const GraphNode *node, uint32_t slot, const Step *join,
                   uint32_t partner);

/* These two hold, for some value of their inputs, wherever what they name is so. A thread whose
 * only steps are spurious is disabled. A run is at rest if it has ended or is deadlocked. */
Term node_is_disabled(const Graph *graph, const GraphNode *node, uint32_t slot);
Term node_is_at_rest(const Graph *graph, const GraphNode *node);

/* FairSystem.excuse, for a graph. */
Term graph_excuse(const void *graph, uint32_t node, unsigned obligation);
