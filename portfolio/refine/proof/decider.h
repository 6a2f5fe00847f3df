/* The oracle of a search. It looks at a question's form first, then at the samples, and asks Z3
 * last, about only those known predicates that are linked to the question by shared variables. */
#pragma once

#include "portfolio/refine/proof/proof.h"

typedef struct Decider Decider;

/* Becomes the proof's oracle. The proof outlives it. */
Decider *decider_new(Proof *proof);
void decider_free(Decider *decider);

/* How often it has asked Z3. */
uint64_t decider_solver_calls(const Decider *decider);
