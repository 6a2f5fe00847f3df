/* A small solver that answers most questions in a few microseconds, and leaves the rest to Z3.
 *
 * It keeps a candidate for a model, and attends only to what the candidate gets wrong: a comparison
 * becomes a bound of the simplex; a disjunction, a choice, a fraction or two reads of one cell
 * become a case split. It says SAT only when the candidate satisfies every formula, and UNSAT only
 * when every case has crossing bounds. It gives up on equal arrays, on products that it would have
 * to understand, and when its tables or its allowance of work run out. */
#pragma once

#include "shared/solver/quick/solution.h"
#include "shared/solver/solver.h"

typedef struct {
    size_t assertion_count, assumption_count;
    const Term *assertions, *assumptions;
} QuickQuestion;

/* Sets `core` for SOLVER_UNSAT (see reason_of_assumption), and fills `solution` for SOLVER_SAT. */
SolverAnswer quick_check(const QuickQuestion *question, Reasons *core, Solution *solution);
