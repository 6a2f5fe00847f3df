/* Invariants of a flow, guessed from concrete runs and kept as far as they are inductive.
 *
 * Runs give each node the strongest conjecture that fits them. The solver then looks for a step
 * that breaks one; runs go on from that step, and the conjectures weaken, until none can be broken
 * (as in Houdini). */
#pragma once

#include "portfolio/invariants/prover.h"
#include "portfolio/invariants/vocabulary.h"

typedef enum {
    INVARIANTS_FOUND,    /* they are inductive, and rule out FLOW_BAD */
    INVARIANTS_TOO_WEAK, /* at this level, or within the limit on work */
    INVARIANTS_NONE,     /* a run reached FLOW_BAD */
} InvariantStatus;

/* `invariants` holds an empty list for each node (term_lists_new), which gets that node's facts if
 * they are found. A flow need not have any arc to FLOW_BAD. */
InvariantStatus invariants_guess(Prover *prover, const Flow *flow, GuessLevel level, GRand *random,
                                 GPtrArray *invariants);
