/* Writes a lasso of the graph as a schedule of the program, with the values of a solver's model. */
#pragma once

#include "portfolio/termination/graph.h"
#include "shared/run/schedule.h"
#include "shared/solver/solver.h"

/* The value of one of the program's variables, moved into its range; NULL if there is none. */
Term transcript_value(const Graph *graph, Solver *solver, Term variable);

/* The name of the thread that the step creates next; `created` is a set of those so far. */
ThreadName transcript_name_child(GHashTable *created, ThreadName parent, StepId create);

/* The formula and what the node with this number knows, as far as they are about the program. */
Term transcript_of_set(const Graph *graph, uint32_t number, Term recurrent);

/* `recurrent` is over the variables that the loop's first node does not know, and so are the terms
 * to which `rules` maps some inputs of the loop. */
Schedule *transcript_of_lasso(const Graph *graph, Solver *solver, const Link *stem,
                              const Link *loop, Term recurrent, GHashTable *rules);

/* The same for a finite run from NODE_START. */
Schedule *transcript_of_run(const Graph *graph, Solver *solver, const Link *run);
