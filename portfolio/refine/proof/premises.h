/* The one form in which a search asks the solver about its proof. */
#pragma once

#include "portfolio/refine/proof/proof.h"
#include "shared/solver/solver.h"

/* A predicate, with what it says of the cells that the violation reads. */
Term premise_for(const Proof *proof, unsigned predicate, Term violation);

/* Asserts the violation and the ranges of all that is read, and checks them with one assumption for
 * each of the `given` predicates. The caller has opened a scope. */
SolverAnswer premises_check(Solver *solver, const Proof *proof, Term violation, unsigned count,
                            const uint16_t *given);
