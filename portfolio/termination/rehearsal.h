/* Looks for a lasso by running the graph on small random numbers until a state comes back. This
 * asks the solver nothing hard, so it suits bit operations, products and long periods. */
#pragma once

#include "portfolio/termination/graph.h"
#include "shared/run/schedule.h"

/* A lasso that has been replayed, or NULL after about `effort` links have been tried. */
Schedule *rehearsal_run(Graph *graph, GRand *random, unsigned effort);
