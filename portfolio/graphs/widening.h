/* Making nested graphs smaller without loss, and larger so that a search ends. */
#pragma once

#include "shared/rewriting/nested_graph.h"

/* A graph with the same states, and without the nodes that its other nodes can stand for. */
NestedGraph *nested_fold(const NestedGraph *graph);

/* If `graph` includes `smaller` and has more: a folded graph in which the surplus is repeated any
 * number of times, and which includes `graph`. Else NULL. */
NestedGraph *nested_widen(const NestedGraph *graph, const NestedGraph *smaller);
