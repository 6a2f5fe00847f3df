/* Solves Horn clauses by guessing (Houdini). Each relation starts as false. Whenever the solver
 * finds values that break a clause, the conclusion becomes the strongest conjecture that admits
 * them. */
#pragma once

#include "portfolio/invariants/clauses.h"

/* `vocabularies` has one for each relation. On success, `meanings` gets a formula for each. */
bool horn_solve_by_weakening(const HornSystem *system, const GArray *vocabularies, Term *meanings);
