/* Sorts formulas by meaning. Each model that has told two of them apart becomes a fork in a
 * decision tree, so a new formula costs one question to the solver. */
#pragma once

#include "shared/solver/solver.h"

typedef struct Meanings Meanings;

Meanings *meanings_new(void);
void meanings_free(Meanings *meanings);

/* A formula that is equivalent to this one: the first such that was seen, if the solver can tell.
 */
Term meanings_representative(Meanings *meanings, Solver *solver, Term formula);
