/* Finds bad runs in the quotient of a program's graph, and writes them as schedules. */
#pragma once

#include "portfolio/bisim/quotient.h"
#include "portfolio/termination/graph.h"
#include "shared/run/schedule.h"

/* The edges (Link) of the components in which a run may stay for ever and be fair. */
GArray *fair_edges(const Graph *graph, const Quotient *quotient);

/* A lasso that goes round in some of those edges and has been replayed; or NULL. */
Schedule *lasso_through(Graph *graph, const Quotient *quotient, const GArray *edges,
                        Solver *solver);

/* The run by which the last class was found, or NULL. It has not been replayed. */
Schedule *run_to_last_class(Graph *graph, const Quotient *quotient, Solver *solver);
