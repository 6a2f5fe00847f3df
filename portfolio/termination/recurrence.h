/* From a path that ends in a cycle to a lasso with a recurrent set. */
#pragma once

#include "portfolio/termination/graph.h"
#include "shared/run/schedule.h"
#include "shared/solver/solver.h"

/* `stem` leads from NODE_START to the node at which `loop` starts and ends. The solver holds the
 * condition under which both can be taken. Returns a schedule that has been replayed, or NULL. */
Schedule *recurrence_find(Graph *graph, Solver *solver, const Link *stem, const Link *loop);
