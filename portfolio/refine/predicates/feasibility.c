#include "portfolio/refine/predicates/feasibility.h"

/* Binds the variables of `formula` to their values in the solver's model. */
static bool read_model(Solver *solver, Term formula, GArray *initial, GArray *const *inputs) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(formula, variables);
    for (guint i = 0; i < variables->len; i++) {
        Symbol symbol = terms_at(variables, i)->symbol;
        Term value = solver_value(solver, terms_at(variables, i));
        if (value == NULL) {
            return false;
        }
        bool is_input = symbol.version > 0;
        Binding binding = {symbol.variable, is_input ? THREAD_NONE : symbol.owner, value, NULL};
        g_array_append_val(is_input ? inputs[symbol.version - 1] : initial, binding);
    }
    return true;
}

TraceStatus path_check(Prover *prover, const Path *path, GArray *initial, GArray *const *inputs) {
    Term formula = terms_conjunction(path->effect.guards);
    SolverAnswer answer = prover_open(prover, formula);
    TraceStatus status = answer == SOLVER_UNSAT ? TRACE_INFEASIBLE : TRACE_UNDECIDED;
    if (answer == SOLVER_SAT && read_model(prover->solver, formula, initial, inputs)) {
        status = TRACE_FEASIBLE;
    }
    solver_pop(prover->solver);
    return status;
}
