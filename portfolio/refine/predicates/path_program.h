/* The path program of a trace: the trace rolled up into loops wherever a control state recurs.
 * A proof of it rules out the trace for any number of rounds. */
#pragma once

#include "portfolio/invariants/flow.h"
#include "portfolio/refine/predicates/path.h"

typedef struct {
    Flow flow;          /* its nodes are the entry, the bad state and the heads of loops */
    GPtrArray *paths;   /* the Path behind each arc */
    GPtrArray *blocked; /* Path: those from a node that plainly cannot run, and are no arcs */
    uint64_t signature; /* the same for path programs with the same transitions */
} PathProgram;

/* Takes over a graph of control_graph.h, or NULL. The result is NULL if there is no loop, or there
 * are too many paths. */
PathProgram *path_program_new(const Program *program, GPtrArray *control_graph);
void path_program_free(PathProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PathProgram, path_program_free)
