/* A solver that knows the ranges of a program's variables, and finds the reasons that we prefer. */
#pragma once

#include "portfolio/invariants/instance.h"
#include "shared/solver/solver.h"
#include "shared/solver/work.h"

typedef struct {
    const Program *program;
    Solver *solver;
    double deadline_ms; /* by work_ms, for those who ask many questions; 0 is none */
    Term any_index;     /* as instance.h has it; NULL if no fact may speak of all cells */
} Prover;

static inline bool prover_is_late(const Prover *prover) {
    return prover->deadline_ms > 0 && work_ms() > prover->deadline_ms;
}

/* Asserts the ranges of the variables and cells that `formula` reads. */
void prover_assume_ranges(Prover *prover, Term formula);

/* Opens a scope that holds `formula` and the ranges of what it reads, and asks for a model. The
 * caller may read the model, and then calls solver_pop. */
SolverAnswer prover_open(Prover *prover, Term formula);

/* If `premises` imply `goal`, adds to `reasons` some of them that do, as few as a modest effort
 * finds. Where there is a choice, it does without the premises that come first. */
bool prover_explain(Prover *prover, const GPtrArray *premises, Term goal, GPtrArray *reasons);
