#include "portfolio/invariants/clauses.h"

static void clear_application(gpointer element) {
    g_ptr_array_unref(((Application *)element)->arguments);
}

static void clear_clause(gpointer element) {
    Clause *clause = element;
    g_array_unref(clause->premises);
    clear_application(&clause->conclusion);
}

HornSystem *horn_system_new(const Program *program) {
    HornSystem *system = g_new(HornSystem, 1);
    *system = (HornSystem){program, term_lists_new(1), g_array_new(false, false, sizeof(Clause))};
    g_array_set_clear_func(system->clauses, clear_clause);
    return system;
}

void horn_system_free(HornSystem *system) {
    g_ptr_array_unref(system->parameters);
    g_array_unref(system->clauses);
    g_free(system);
}

GArray *premises_list_new(void) {
    GArray *premises = g_array_new(false, false, sizeof(Application));
    g_array_set_clear_func(premises, clear_application);
    return premises;
}

void horn_system_add(HornSystem *system, GArray *premises, Term guard, Application conclusion) {
    Clause clause = {g_array_ref(premises), guard, conclusion};
    g_array_append_val(system->clauses, clause);
}

Term horn_apply(const HornSystem *system, const Application *application, Term formula) {
    const GPtrArray *parameters = system->parameters->pdata[application->relation];
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < parameters->len; i++) {
        if (parameters->pdata[i] != application->arguments->pdata[i]) {
            g_hash_table_insert(values, parameters->pdata[i], application->arguments->pdata[i]);
        }
    }
    return g_hash_table_size(values) == 0 ? formula : formula_substitute(formula, values);
}

Term horn_body(const HornSystem *system, const Clause *clause, const Term *meanings) {
    Term body = clause->guard;
    for (guint i = 0; i < clause->premises->len; i++) {
        const Application *premise = &g_array_index(clause->premises, Application, i);
        body = term_and(body, horn_apply(system, premise, meanings[premise->relation]));
    }
    return body;
}

bool term_is_over(Term term, const GPtrArray *parameters) {
    g_autoptr(GPtrArray) variables = g_ptr_array_copy((GPtrArray *)parameters, NULL, NULL);
    term_collect_variables(term, variables);
    return variables->len == parameters->len;
}

const char *horn_solution_fault(const HornSystem *system, const Term *meanings, Solver *solver) {
    if (!term_is_false(meanings[RELATION_BAD])) {
        return "the invariants allow a bad state";
    }
    for (guint i = 0; i < system->parameters->len; i++) {
        if (meanings[i]->sort != SORT_BOOLEAN ||
            !term_is_over(meanings[i], system->parameters->pdata[i])) {
            return "an invariant is no formula over its own variables";
        }
    }
    Prover prover = {.program = system->program, .solver = solver};
    for (guint i = 0; i < system->clauses->len; i++) {
        const Clause *clause = horn_clause(system, i);
        Term goal = horn_apply(system, &clause->conclusion, meanings[clause->conclusion.relation]);
        SolverAnswer answer =
            prover_open(&prover, term_and(horn_body(system, clause, meanings), term_not(goal)));
        solver_pop(solver);
        if (answer != SOLVER_UNSAT) {
            return answer == SOLVER_SAT ? "the invariants break a clause"
                                        : "the solver cannot confirm a clause";
        }
    }
    return NULL;
}
