/* The quick solver against Z3, on random questions. An argument says how many to ask. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/solver/quick/quick.h"

enum { MAX_FORMULAS = 9, Z3_EFFORT_MS = 200, LEAST_DECIDED_PERCENT = 80 };

static unsigned question_count = 600;

static int pick(GRand *random, int count) { return g_rand_int_range(random, 0, count); }

static Term some_variable(GRand *random, Sort sort, int count) {
    return term_variable((Symbol){.variable = (VariableId)(sort * 8 + pick(random, count))}, sort);
}

static Term some_term(GRand *random, Sort sort, int depth);

static Term some_constant(GRand *random) {
    Number large = pick(random, 12) == 0 ? number_power_of_two(31 + pick(random, 2)) : 0;
    return term_integer(large + pick(random, 9) - 4);
}

static Term some_integer(GRand *random, int depth) {
    Term first = some_term(random, SORT_INTEGER, depth - 1);
    Term second = some_term(random, SORT_INTEGER, depth - 1);
    switch (pick(random, 24)) {
    case 0: return term_div(first, term_integer(pick(random, 6) - 1));
    case 1: return term_mod(first, term_integer(pick(random, 6) - 1));
    case 2: return term_wrap(first, 2, pick(random, 2));
    case 3:
    case 4: return term_wrap(term_add(first, second), 32, pick(random, 2));
    case 5: return pick(random, 3) == 0 ? term_multiply(first, second) : first;
    default: return term_add(first, term_scale(pick(random, 6) - 3, second));
    }
}

static Term some_formula(GRand *random, int depth) {
    Sort sort = pick(random, 3) == 0 ? SORT_BOOLEAN : SORT_INTEGER;
    Term first = some_term(random, sort, depth - 1);
    Term second = some_term(random, sort, depth - 1);
    Term formula = pick(random, 3) == 0   ? term_equal(first, second)
                   : sort == SORT_BOOLEAN ? term_or(first, second)
                                          : term_at_most(first, second);
    return pick(random, 3) == 0 ? term_not(formula) : formula;
}

static Term some_term(GRand *random, Sort sort, int depth) {
    if (depth <= 0) {
        bool is_constant = sort == SORT_INTEGER && pick(random, 4) == 0;
        return is_constant ? some_constant(random)
                           : some_variable(random, sort, sort_dimensions(sort) > 0 ? 1 : 3);
    }
    int way = pick(random, 10);
    if (way == 0) {
        Term condition = some_term(random, SORT_BOOLEAN, depth - 1);
        Term then = some_term(random, sort, depth - 1);
        return term_choice(condition, then, some_term(random, sort, depth - 1));
    }
    if (way <= 2 && sort_dimensions(sort) < 2) {
        Term array = some_term(random, sort_array_of(sort), pick(random, depth + 1));
        return term_select(array, some_term(random, SORT_INTEGER, depth - 1));
    }
    if (sort_dimensions(sort) > 0) {
        Term element = some_term(random, sort_element(sort), depth - 1);
        Term index = some_term(random, SORT_INTEGER, 0);
        return way == 3 ? term_filled(element)
                        : term_store(some_term(random, sort, depth - 1), index, element);
    }
    return sort == SORT_BOOLEAN ? some_formula(random, depth)
                                : some_integer(random, pick(random, depth) + 1);
}

static void expect_no_model(Solver *z3, const QuickQuestion *question, const Reasons *core) {
    solver_push(z3);
    solver_assert(z3, question->assertions[0]);
    for (size_t i = 0; i < question->assumption_count; i++) {
        if (reasons_have(core, reason_of_assumption(i))) {
            solver_assert(z3, question->assumptions[i]);
        }
    }
    assert_int_not_equal(solver_check(z3, 0, NULL), SOLVER_SAT);
    solver_pop(z3);
}

static void models_hold_and_z3_confirms_cores(void **state G_GNUC_UNUSED) {
    g_autoptr(Solver) z3 = solver_new(Z3_EFFORT_MS);
    solver_ask_only_z3(z3);
    Solution *solution = solution_new();
    unsigned answers[SOLVER_UNKNOWN + 1] = {0};
    for (uint32_t seed = 0; seed < question_count; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Term formulas[MAX_FORMULAS];
        size_t count = (size_t)g_rand_int_range(random, MAX_FORMULAS / 2, MAX_FORMULAS + 1);
        for (size_t i = 0; i < count; i++) {
            formulas[i] = some_formula(random, 1 + pick(random, 3));
        }
        QuickQuestion question = {1, count - 1, formulas, formulas + 1};
        Reasons core;
        SolverAnswer answer = quick_check(&question, &core, solution);
        answers[answer]++;
        if (answer == SOLVER_UNSAT) {
            expect_no_model(z3, &question, &core);
        }
        for (size_t i = 0; answer == SOLVER_SAT && i < count; i++) {
            assert_ptr_equal(solution_value(solution, formulas[i]), term_true());
        }
    }
    solution_free(solution);
    print_message("%u SAT, %u UNSAT, %u left to Z3\n", answers[SOLVER_SAT], answers[SOLVER_UNSAT],
                  answers[SOLVER_UNKNOWN]);
    assert_true(answers[SOLVER_UNKNOWN] * 100 <= question_count * (100 - LEAST_DECIDED_PERCENT));
    assert_true(MIN(answers[SOLVER_SAT], answers[SOLVER_UNSAT]) >= question_count / 10);
}

int main(int argc, char **argv) {
    question_count = argc > 1 ? (unsigned)g_ascii_strtoull(argv[1], NULL, 10) : question_count;
    const struct CMUnitTest tests[] = {cmocka_unit_test(models_hold_and_z3_confirms_cores)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
