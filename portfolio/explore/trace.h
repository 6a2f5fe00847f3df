/* Finds again the steps by which a search came to a state. */
#pragma once

#include "portfolio/explore/graph.h"
#include "portfolio/explore/witness.h"

/* The tag of each of the `states` is the state that it was first reached from. `violation` is one
 * of `last`. Leaves some other state loaded. The caller frees the sketch's arrays. */
Sketch trace_back(Graph *graph, const Pool *states, PoolId last, const Violation *violation);
