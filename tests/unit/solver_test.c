/* Scopes, cores, models and limits of the solver. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/solver/solver.h"

static Term variable(VariableId id, Sort sort) {
    return term_variable((Symbol){.variable = id}, sort);
}
static Term integer(VariableId id) { return variable(id, SORT_INTEGER); }
static Term is_positive(Term term) { return term_less(term_integer(0), term); }

/* Each assertion raises or lowers a bound, so the right answer is plain. */
static void scopes_follow_pushes_and_pops(void **state G_GNUC_UNUSED) {
    enum { MAX_DEPTH = 5, RANGE = 40 };
    g_autoptr(Solver) solver = solver_new(0);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct {
        int low, high;
    } bounds[MAX_DEPTH + 1] = {{-RANGE, 2 * RANGE}};
    unsigned depth = 0;
    for (int round = 0; round < 1500; round++) {
        int action = g_rand_int_range(random, 0, 5);
        int low = g_rand_int_range(random, 0, RANGE);
        Term formula = term_within(integer(0), low, low + RANGE / 2);
        int next_low = MAX(bounds[depth].low, low);
        int next_high = MIN(bounds[depth].high, low + RANGE / 2);
        if (action == 0 && depth < MAX_DEPTH) {
            solver_push(solver);
            depth++;
            bounds[depth] = bounds[depth - 1];
        } else if (action == 1 && depth > 0) {
            solver_pop(solver);
            depth--;
        } else if (action == 2 && depth > 0) {
            solver_assert(solver, formula);
            bounds[depth].low = next_low;
            bounds[depth].high = next_high;
        } else if (action == 3) {
            assert_int_equal(solver_check(solver, 1, &formula),
                             next_low <= next_high ? SOLVER_SAT : SOLVER_UNSAT);
        }
    }
}

static void cores_name_the_assumptions_that_clash(void **state G_GNUC_UNUSED) {
    g_autoptr(Solver) solver = solver_new(0);
    Term flag = variable(3, SORT_BOOLEAN);
    solver_assert(solver, term_implies(flag, term_less(integer(0), integer(1))));
    Term assumptions[] = {is_positive(integer(2)), flag, term_true(),
                          term_less(integer(1), integer(0))};
    bool in_core[4];
    assert_int_equal(solver_check(solver, 4, assumptions), SOLVER_UNSAT);
    solver_core(solver, in_core);
    assert_memory_equal(in_core, ((bool[]){false, true, false, true}), sizeof in_core);
    assumptions[2] = term_false();
    assert_int_equal(solver_check(solver, 4, assumptions), SOLVER_UNSAT);
    solver_core(solver, in_core);
    assert_memory_equal(in_core, ((bool[]){false, false, true, false}), sizeof in_core);
    assert_int_equal(solver_check(solver, 2, assumptions), SOLVER_SAT);
}

static void models_give_arrays_of_arrays(void **state G_GNUC_UNUSED) {
    g_autoptr(Solver) solver = solver_new(0);
    Term memory = variable(0, sort_array_of(sort_array_of(SORT_INTEGER)));
    for (int i = 0; i < 9; i++) {
        Term cell = term_select(term_select(memory, term_integer(i / 3)), term_integer(i % 3));
        solver_assert(solver, term_equal(cell, term_integer(i)));
    }
    assert_int_equal(solver_check(solver, 0, NULL), SOLVER_SAT);
    Term value = solver_value(solver, memory);
    assert_non_null(value);
    assert_ptr_equal(term_select(term_select(value, term_integer(2)), term_integer(1)),
                     term_integer(7));
    assert_non_null(solver_value(solver, variable(1, memory->sort)));
}

static void a_hard_question_is_unknown_and_the_solver_goes_on(void **state G_GNUC_UNUSED) {
    g_autoptr(Solver) solver = solver_new(5);
    Term cubes[3];
    for (VariableId i = 0; i < 3; i++) {
        solver_assert(solver, is_positive(integer(i)));
        cubes[i] = term_multiply(integer(i), term_multiply(integer(i), integer(i)));
    }
    Term fermat = term_equal(term_add(cubes[0], cubes[1]), cubes[2]);
    assert_int_equal(solver_check(solver, 1, &fermat), SOLVER_UNKNOWN);
    solver_set_effort(solver, 0);
    Term negative = term_not(is_positive(integer(0)));
    assert_int_equal(solver_check(solver, 1, &negative), SOLVER_UNSAT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scopes_follow_pushes_and_pops),
        cmocka_unit_test(cores_name_the_assumptions_that_clash),
        cmocka_unit_test(models_give_arrays_of_arrays),
        cmocka_unit_test(a_hard_question_is_unknown_and_the_solver_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
