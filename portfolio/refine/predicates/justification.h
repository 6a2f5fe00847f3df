/* From the invariants of a path program to the few predicates that the search needs of them. */
#pragma once

#include "portfolio/invariants/prover.h"
#include "portfolio/refine/predicates/path_program.h"

/* `invariants` holds, for each node, facts that are inductive together and rule out the bad node.
 * Adds to `predicates` those that the proof rests on, and what carries them along each arc. Facts
 * in `known`, a set of terms, are preferred. False if the solver cannot confirm the proof. */
bool justify(Prover *prover, const PathProgram *program, const GPtrArray *invariants,
             GHashTable *known, GPtrArray *predicates);
