/* The part of the whole reduction that concrete runs go through.
 *
 * Most edges of a reduction can never be taken: one loop ends while its twin goes on, or a queue
 * grows though the order keeps it short. A proof that covers the edges which runs take, and rules
 * out the others at once, is small and general. */
#pragma once

#include "portfolio/invariants/prover.h"
#include "portfolio/refine/predicates/control_graph.h"

typedef struct Tour Tour;

/* NULL if the runs meet too many states, or a bad one. The reduction outlives the result. */
Tour *tour_new(const ReductionView *reduction, GRand *random);
void tour_free(Tour *tour);

/* Adds to the tour the part of the trace that can run, and returns a graph as control_graph_new
 * does. An edge that no run took leads to FLOW_BAD. All links to there are optional, but for those
 * that the trace needs ruled out. NULL if the reduction has no such trace.
 */
GPtrArray *tour_graph(Tour *tour, Prover *prover, const Trace *trace);
