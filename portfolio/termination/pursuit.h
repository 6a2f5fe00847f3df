/* Looks for a lasso by random walks, with the solver keeping each one feasible. A walk heads for a
 * tail that no ranking argument has removed, and goes round in it, meeting each obligation. */
#pragma once

#include "portfolio/ranking/tail.h"
#include "portfolio/termination/graph.h"
#include "shared/run/schedule.h"

typedef struct {
    Graph *graph;
    GRand *random;
    GHashTable *tries;   /* how often each loop has been tried; starts empty */
    unsigned walk_count; /* so far; later walks are longer and stray more */
    uint64_t work;       /* the lengths of the paths that the solver has been asked about */
} Pursuit;

/* A lasso that has been replayed, or NULL. The suspects (Tail *) are of the graph's links. */
Schedule *pursuit_run(Pursuit *pursuit, const GPtrArray *suspects, unsigned walks);
