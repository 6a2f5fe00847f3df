#include "portfolio/ranking/inquiry.h"

enum { EFFORT_MS = 100, COST_OF_UNKNOWN = 500 };

Inquiry inquiry_new(const FairSystem *system) {
    Solver *solver = solver_new(EFFORT_MS);
    solver_set_manner(solver, SOLVER_REWRITING);
    return (Inquiry){system, solver, g_hash_table_new(NULL, NULL), 0};
}

void inquiry_clear(Inquiry *inquiry) {
    solver_free(inquiry->solver);
    g_hash_table_unref(inquiry->answers);
}

Term inquiry_ranges(const Inquiry *inquiry, Term term) {
    const FairSystem *system = inquiry->system;
    return system->ranges == NULL ? term_true() : system->ranges(system->context, term);
}

SolverAnswer inquiry_open(Inquiry *inquiry, Term formula) {
    inquiry->question_count++;
    solver_push(inquiry->solver);
    solver_assert(inquiry->solver, term_and(formula, inquiry_ranges(inquiry, formula)));
    SolverAnswer answer = solver_check(inquiry->solver, 0, NULL);
    inquiry->question_count += answer == SOLVER_UNKNOWN ? COST_OF_UNKNOWN : 0;
    return answer;
}

bool inquiry_refutes(Inquiry *inquiry, Term formula) {
    if (term_is_constant(formula)) {
        return term_is_false(formula);
    }
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(inquiry->answers, formula));
    if (known == 0) {
        known = inquiry_open(inquiry, formula) + 1;
        solver_pop(inquiry->solver);
        g_hash_table_insert(inquiry->answers, (gpointer)formula, GUINT_TO_POINTER(known));
    }
    return known == SOLVER_UNSAT + 1;
}
