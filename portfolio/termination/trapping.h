/* From a path that ends in a cycle to a trap (shared/run/trap.h), for runs that never repeat. */
#pragma once

#include "portfolio/termination/graph.h"
#include "shared/run/schedule.h"
#include "shared/solver/solver.h"

/* As recurrence_find, but the cycle is only the first round. */
Schedule *trapping_find(Graph *graph, Solver *solver, const Link *stem, const Link *loop);
