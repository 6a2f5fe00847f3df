/* Predicates that rule out a trace for any number of rounds of its loops.
 *
 * It picks a program that holds the trace and a vocabulary for its invariants, the most general
 * program and the cheapest vocabulary first, and keeps the time that failures cost in bounds. */
#pragma once

#include "portfolio/invariants/prover.h"
#include "portfolio/refine/predicates/predicates.h"

typedef struct LoopProver LoopProver;

/* It guesses invariants, or asks Spacer. The arguments outlive it. */
LoopProver *loop_prover_new(Prover *prover, const ReductionView *reduction, Ledger *ledger,
                            bool uses_spacer, uint64_t seed);
void loop_prover_free(LoopProver *loops);

/* False, with nothing added, if the trace has no loop or no proof is found in time. */
bool loop_prover_refute(LoopProver *loops, const Trace *trace, GPtrArray *predicates);

/* Tells it of predicates that the search has got. It tries them as invariants, and prefers them. */
void loop_prover_note(LoopProver *loops, const GPtrArray *predicates);
