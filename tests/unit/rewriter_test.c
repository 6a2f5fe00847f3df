/* Questions with wraps, products and bits, rewritten, against brute force over small ranges. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "shared/solver/solver.h"

enum { VARIABLES = 3, WIDTH = 2, VALUES = 1 << WIDTH, FACTS = 4, ROUNDS = 250 };

static Term variable(uint32_t number) {
    return term_variable((Symbol){.variable = number}, SORT_INTEGER);
}

static int pick(GRand *random, int count) { return g_rand_int_range(random, 0, count); }

static Term random_integer(GRand *random, int depth) {
    if (depth == 0) {
        return pick(random, 4) == 0 ? term_integer(pick(random, 5) - 2)
                                    : variable((uint32_t)pick(random, VARIABLES));
    }
    Term left = random_integer(random, depth - 1);
    Term right = random_integer(random, pick(random, depth));
    switch (pick(random, 5)) {
    case 0: return term_multiply(left, right);
    case 1: return term_wrap(term_subtract(left, right), WIDTH, pick(random, 4) == 0);
    case 2: return term_subtract(left, right);
    case 3: return term_bit_and(left, right, WIDTH + (unsigned)pick(random, 2));
    default: return left;
    }
}

static Term random_fact(GRand *random) {
    Term left = random_integer(random, 2);
    Term right = random_integer(random, 1);
    switch (pick(random, 5)) {
    case 0: return term_equal(left, right);
    case 1: return term_not(term_equal(left, right));
    case 2: return term_equal(term_wrap(term_subtract(left, right), WIDTH, false), term_integer(0));
    default: return term_at_most(left, right);
    }
}

static Term value_at(Term symbol, void *point) {
    return term_integer((*(unsigned *)point >> (WIDTH * symbol->symbol.variable)) % VALUES);
}

static bool has_model(Term formula) {
    for (unsigned point = 0; point < 1U << (WIDTH * VARIABLES); point++) {
        if (term_is_true(term_substitute(formula, value_at, &point))) {
            return true;
        }
    }
    return false;
}

static Term value_in_model(Term symbol, void *solver) { return solver_value(solver, symbol); }

static Solver *linear_solver(Number high) {
    Solver *solver = solver_new(0);
    solver_ask_only_z3(solver); /* or the quick solver would leave the rewriter little */
    solver_set_manner(solver, SOLVER_LINEAR);
    for (uint32_t i = 0; i < VARIABLES; i++) {
        solver_assert(solver, term_within(variable(i), 0, high));
    }
    return solver;
}

static void models_and_cores_are_right(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(Solver) solver = linear_solver(VALUES - 1);
    unsigned counts[SOLVER_UNKNOWN + 1] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Term facts[FACTS];
        for (int i = 0; i < FACTS; i++) {
            facts[i] = random_fact(random);
        }
        SolverAnswer answer = solver_check(solver, FACTS, facts);
        counts[answer]++;
        if (answer == SOLVER_SAT) {
            assert_true(
                term_is_true(term_substitute(term_all(FACTS, facts), value_in_model, solver)));
        } else if (answer == SOLVER_UNSAT) {
            bool in_core[FACTS];
            solver_core(solver, in_core);
            for (int i = 0; i < FACTS; i++) {
                facts[i] = in_core[i] ? facts[i] : term_true();
            }
            assert_false(has_model(term_all(FACTS, facts)));
        }
    }
    assert_true(counts[SOLVER_SAT] > ROUNDS / 5 && counts[SOLVER_UNSAT] > ROUNDS / 5);
}

static void a_bound_is_multiplied_by_a_factor(void **state G_GNUC_UNUSED) {
    g_autoptr(Solver) solver = linear_solver(UINT32_MAX);
    Term facts[] = {term_less(variable(0), variable(1)),
                    term_less(term_multiply(variable(1), variable(2)),
                              term_multiply(variable(0), variable(2)))};
    assert_int_equal(solver_check(solver, 2, facts), SOLVER_UNSAT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_and_cores_are_right),
        cmocka_unit_test(a_bound_is_multiplied_by_a_factor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
