/* Questions to the solver about one system, with the ranges of its variables and a memory. */
#pragma once

#include "portfolio/ranking/fair_system.h"
#include "shared/solver/solver.h"

typedef struct {
    const FairSystem *system;
    Solver *solver;
    GHashTable *answers;     /* from a formula to its SolverAnswer, plus 1 */
    uint64_t question_count; /* a measure of work, in which a hard question counts as many */
} Inquiry;

Inquiry inquiry_new(const FairSystem *system);
void inquiry_clear(Inquiry *inquiry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inquiry, inquiry_clear)

Term inquiry_ranges(const Inquiry *inquiry, Term term);

/* Opens a scope that holds `formula`, and asks for a model. The caller calls solver_pop. */
SolverAnswer inquiry_open(Inquiry *inquiry, Term formula);

/* True only if the formula cannot hold. */
bool inquiry_refutes(Inquiry *inquiry, Term formula);

static inline bool inquiry_proves(Inquiry *inquiry, Term premise, Term conclusion) {
    return inquiry_refutes(inquiry, term_and(premise, term_not(conclusion)));
}
