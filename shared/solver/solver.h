/* Satisfiability of terms. The quick solver (quick/quick.h) answers what it can, and Z3 the rest.
 * Creating the process's one Z3 context is dear, so it waits until it is needed. Variables have no
 * range here: the caller asserts what it needs. */
#pragma once

#include "shared/term/term.h"

typedef enum { SOLVER_SAT, SOLVER_UNSAT, SOLVER_UNKNOWN } SolverAnswer;

typedef struct Solver Solver;

/* An incremental solver. It gives up on a question after about `effort_ms` of processor time,
 * counted by Z3's resource limit so that a search which is paused loses nothing; 0 is no limit. */
Solver *solver_new(unsigned effort_ms);
void solver_free(Solver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solver, solver_free)

void solver_set_effort(Solver *solver, unsigned effort_ms);
unsigned solver_effort(const Solver *solver);

/* Bypasses the quick solver, for those who want a second opinion. */
void solver_ask_only_z3(Solver *solver);

/* What becomes of a question with wraps or products that the quick solver cannot answer. */
typedef enum {
    SOLVER_DIRECT,    /* it goes to Z3 as it is, which suits long, incremental ones; the default */
    SOLVER_REWRITING, /* it is rewritten first (rewriter.h) */
    SOLVER_LINEAR,    /* likewise, and if linear lemmas on its products fail, it stays unknown */
} SolverManner;

void solver_set_manner(Solver *solver, SolverManner manner);

void solver_push(Solver *solver);
void solver_pop(Solver *solver);
void solver_assert(Solver *solver, Term formula);

/* Whether the assertions and `assumptions`, which may be any formulas, can hold together. */
SolverAnswer solver_check(Solver *solver, size_t count, const Term *assumptions);

/* After SOLVER_UNSAT: sets in_core[i] for each assumption of that check that the answer rests on.
 */
void solver_core(Solver *solver, bool *in_core);

/* After SOLVER_SAT: the value of any term in the model, as a term without variables (an array is
 * stores over a TERM_FILLED). NULL if it cannot be written so. */
Term solver_value(Solver *solver, Term term);
