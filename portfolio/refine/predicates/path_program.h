/* The path program of a trace: the trace rolled up into loops wherever a control state recurs.
 * A proof of it rules out the trace for any number of rounds. */
#pragma once

#include "portfolio/invariants/flow.h"
#include "portfolio/refine/predicates/path.h"

typedef struct {
    Flow flow;          /* its nodes are the entry, the bad state and the heads of loops */
    GPtrArray *paths;   /* the Path behind each arc */
    uint64_t signature; /* the same for path programs with the same transitions */
} PathProgram;

/* With a `reduction`, the loops that the trace passes without going round them are added, so that
 * the first proof is already general. NULL if there is no loop, or there are too many paths. */
PathProgram *path_program_new(const Trace *trace, const ReductionView *reduction);
void path_program_free(PathProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PathProgram, path_program_free)
