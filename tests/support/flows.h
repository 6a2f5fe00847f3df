/* Variables and flows for the tests of predicates and invariants. */
#pragma once

#include "portfolio/invariants/flow.h"

/* A shared variable that starts arbitrary and has no range. */
Term test_variable(Program *program, const char *name, Sort sort);

/* An integer variable or input from `low` to `high`. */
Term test_ranged(Program *program, const char *name, VariableKind kind, Number low, Number high);

typedef struct {
    Flow flow;
    GPtrArray *effects;
} TestFlow;

TestFlow test_flow_new(const Program *program, uint32_t node_count);
void test_flow_clear(TestFlow *flow);

/* `assignments` lists variables and their new values in turn, and ends with NULL. */
void test_flow_add(TestFlow *flow, uint32_t from, uint32_t to, Term guard, const Term *assignments);

/* Whether the solver shows the implication, given the variables' ranges. */
bool test_implies(const Program *program, Term premise, Term conclusion);
