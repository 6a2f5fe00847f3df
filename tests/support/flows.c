#include "tests/support/flows.h"

#include "portfolio/invariants/prover.h"

Term test_variable(Program *program, const char *name, Sort sort) {
    Variable variable = {.name = name, .sort = sort, .low = NUMBER_MIN, .high = NUMBER_MAX};
    return program_term(program, program_add_variable(program, &variable));
}

Term test_ranged(Program *program, const char *name, VariableKind kind, Number low, Number high) {
    Variable variable = {.name = name, .kind = kind, .low = low, .high = high};
    return program_term(program, program_add_variable(program, &variable));
}

static void free_effect(gpointer effect) {
    effect_clear(effect);
    g_free(effect);
}

TestFlow test_flow_new(const Program *program, uint32_t node_count) {
    return (TestFlow){{program, node_count, g_array_new(false, false, sizeof(Arc)), NULL},
                      g_ptr_array_new_with_free_func(free_effect)};
}

void test_flow_clear(TestFlow *flow) {
    g_array_unref(flow->flow.arcs);
    g_ptr_array_unref(flow->effects);
}

void test_flow_add(TestFlow *flow, uint32_t from, uint32_t to, Term guard,
                   const Term *assignments) {
    Effect *effect = g_new(Effect, 1);
    *effect = effect_new();
    terms_add_conjuncts(effect->guards, guard);
    for (; *assignments != NULL; assignments += 2) {
        effect_assign(effect, assignments[0], assignments[1]);
    }
    g_ptr_array_add(flow->effects, effect);
    g_array_append_vals(flow->flow.arcs, &(Arc){from, to, effect, false}, 1);
}

bool test_implies(const Program *program, Term premise, Term conclusion) {
    g_autoptr(Solver) solver = solver_new(0);
    Prover prover = {.program = program, .solver = solver};
    return prover_open(&prover, term_and(premise, term_not(conclusion))) == SOLVER_UNSAT;
}
