#include "portfolio/refine/proof/premises.h"

#include "portfolio/invariants/prover.h"

Term premise_for(const Proof *proof, unsigned predicate, Term violation) {
    Term formula = proof->predicates[predicate].formula;
    return proof->predicates[predicate].is_universal
               ? fact_with_instances(formula, proof->any_index, violation)
               : formula;
}

SolverAnswer premises_check(Solver *solver, const Proof *proof, Term violation, unsigned count,
                            const uint16_t *given) {
    Prover prover = {.program = proof->program, .solver = solver};
    Term assumptions[MAX_PREDICATES];
    prover_assume_ranges(&prover, violation);
    solver_assert(solver, violation);
    for (unsigned i = 0; i < count; i++) {
        assumptions[i] = premise_for(proof, given[i], violation);
        prover_assume_ranges(&prover, assumptions[i]);
    }
    return solver_check(solver, count, assumptions);
}
