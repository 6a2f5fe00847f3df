/* Invariants of small loops: those that are found must be inductive, and unsafe loops get none. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "portfolio/invariants/affine_hull.h"
#include "portfolio/invariants/spacer.h"
#include "tests/support/flows.h"

enum { HEAD = 2 };

static Program *program;
static Term i, j, n, x, y, array, any_index;

static int set_up(void **state G_GNUC_UNUSED) {
    program = program_new(PROPERTY_UNREACH_CALL);
    i = test_variable(program, "i", SORT_INTEGER);
    j = test_variable(program, "j", SORT_INTEGER);
    n = test_variable(program, "n", SORT_INTEGER);
    x = test_variable(program, "x", SORT_INTEGER);
    y = test_variable(program, "y", SORT_INTEGER);
    array = test_variable(program, "array", sort_array_of(SORT_INTEGER));
    any_index = test_variable(program, "any", SORT_INTEGER);
    return 0;
}

static int tear_down(void **state G_GNUC_UNUSED) {
    program_free(program);
    return 0;
}

static Term plus(Term term, int constant) { return term_add(term, term_integer(constant)); }
static Term differ(Term left, Term right) { return term_not(term_equal(left, right)); }

/* i, j, x and y start as 0; `body` runs while i < n, and then `is_bad` must not hold. */
static TestFlow counting_loop(const Term *body, Term is_bad) {
    Term zero = term_integer(0);
    TestFlow loop = test_flow_new(program, HEAD + 1);
    test_flow_add(&loop, FLOW_ENTRY, HEAD, term_true(),
                  (Term[]){i, zero, j, zero, x, zero, y, zero, NULL});
    test_flow_add(&loop, HEAD, HEAD, term_less(i, n), body);
    test_flow_add(&loop, HEAD, FLOW_BAD, term_and(term_at_most(n, i), is_bad), (Term[]){NULL});
    return loop;
}

static void assert_inductive(const Flow *flow, const GPtrArray *invariants) {
    assert_int_equal(((GPtrArray *)invariants->pdata[FLOW_ENTRY])->len, 0);
    assert_true(term_is_false(terms_conjunction(invariants->pdata[FLOW_BAD])));
    for (guint k = 0; k < flow->arcs->len; k++) {
        const Arc *arc = flow_arc(flow, k);
        Term before = terms_conjunction(invariants->pdata[arc->from]);
        Term after = effect_apply(arc->effect, terms_conjunction(invariants->pdata[arc->to]));
        Term step = term_implies(terms_conjunction(arc->effect->guards), after);
        assert_true(test_implies(program, fact_with_instances(before, any_index, step), step));
    }
}

/* Frees the flow. */
static InvariantStatus guess(TestFlow loop, GuessLevel level) {
    g_autoptr(Solver) solver = solver_new(1000);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) invariants = term_lists_new(loop.flow.node_count);
    Prover prover = {program, solver, 0, any_index};
    InvariantStatus status = invariants_guess(&prover, &loop.flow, level, random, invariants);
    if (status == INVARIANTS_FOUND) {
        assert_inductive(&loop.flow, invariants);
    }
    test_flow_clear(&loop);
    return status;
}

static void two_sums_keep_step(void **state G_GNUC_UNUSED) {
    Term body[] = {i,   plus(i, 1), x, term_add(x, term_select(array, i)),
                   j,   plus(j, 1), y, term_add(y, term_select(array, j)),
                   NULL};
    assert_int_equal(guess(counting_loop(body, differ(x, y)), GUESS_PLAIN), INVARIANTS_FOUND);
}

static void a_bound_may_need_a_condition(void **state G_GNUC_UNUSED) {
    Term body[] = {i, plus(i, 1), x, plus(x, 2), NULL};
    Term is_bad = term_and(term_less(term_integer(0), n), differ(x, term_scale(2, n)));
    assert_int_equal(guess(counting_loop(body, is_bad), GUESS_CONDITIONAL), INVARIANTS_FOUND);
}

static void repeated_addition_is_a_product(void **state G_GNUC_UNUSED) {
    Term step = test_variable(program, "step", SORT_INTEGER);
    Term body[] = {i, plus(i, 1), x, term_add(x, step), NULL};
    Term is_bad = term_and(term_equal(i, term_integer(7)), differ(x, term_scale(7, step)));
    assert_int_equal(guess(counting_loop(body, is_bad), GUESS_NONLINEAR), INVARIANTS_FOUND);
}

static void unsigned_sums_are_congruent(void **state G_GNUC_UNUSED) {
    Term cell = term_select(array, i);
    Term body[] = {i,   plus(i, 1),
                   x,   term_wrap(term_add(x, cell), 32, false),
                   y,   term_wrap(term_subtract(y, cell), 32, false),
                   NULL};
    Term is_bad = differ(term_wrap(term_add(x, y), 32, false), term_integer(0));
    assert_int_equal(guess(counting_loop(body, is_bad), GUESS_PLAIN), INVARIANTS_FOUND);
}

/* i cells are put in a queue, and j are taken out; each must be `expected`. */
static TestFlow queue_of_fives(int expected) {
    Term zero = term_integer(0);
    TestFlow queue = test_flow_new(program, HEAD + 1);
    Term filled = term_store(array, term_scale(4, i), term_integer(5));
    Term first = term_select(array, term_scale(4, j));
    test_flow_add(&queue, FLOW_ENTRY, HEAD, term_true(), (Term[]){i, zero, j, zero, NULL});
    test_flow_add(&queue, HEAD, HEAD, term_true(), (Term[]){array, filled, i, plus(i, 1), NULL});
    test_flow_add(&queue, HEAD, HEAD, term_less(j, i), (Term[]){j, plus(j, 1), NULL});
    test_flow_add(&queue, HEAD, FLOW_BAD,
                  term_and(term_less(j, i), differ(first, term_integer(expected))), (Term[]){NULL});
    return queue;
}

static void a_queue_needs_a_fact_about_all_its_cells(void **state G_GNUC_UNUSED) {
    assert_int_equal(guess(queue_of_fives(5), GUESS_CONDITIONAL), INVARIANTS_TOO_WEAK);
    assert_int_equal(guess(queue_of_fives(5), GUESS_UNIVERSAL), INVARIANTS_FOUND);
    assert_int_equal(guess(queue_of_fives(6), GUESS_UNIVERSAL), INVARIANTS_NONE);
}

static void a_shallow_error_is_run_into(void **state G_GNUC_UNUSED) {
    Term body[] = {i, plus(i, 1), x, term_add(x, term_select(array, i)), NULL};
    assert_int_equal(guess(counting_loop(body, differ(x, y)), GUESS_PLAIN), INVARIANTS_NONE);
}

static void a_deep_error_is_not_proved_away(void **state G_GNUC_UNUSED) {
    Term is_late = term_equal(i, term_integer(100000));
    Term body[] = {i, plus(i, 1), x, term_choice(is_late, plus(x, 1), x), NULL};
    for (GuessLevel level = 0; level < GUESS_LEVEL_COUNT; level++) {
        assert_int_equal(guess(counting_loop(body, differ(x, y)), level), INVARIANTS_TOO_WEAK);
    }
}

static void spacer_finds_a_disjunction(void **state G_GNUC_UNUSED) {
    Term is_late = term_at_most(term_integer(5), i);
    Term body[] = {i, plus(i, 1), x, term_choice(is_late, plus(x, 1), x), NULL};
    TestFlow loop = counting_loop(body, term_and(term_less(i, term_integer(5)), differ(x, y)));
    g_autoptr(GPtrArray) invariants = term_lists_new(loop.flow.node_count);
    assert_int_equal(invariants_by_spacer(&loop.flow, 20000, invariants), INVARIANTS_FOUND);
    assert_inductive(&loop.flow, invariants);
    test_flow_clear(&loop);
}

/* Spacer would count to the error one round at a time. */
static void spacer_gives_up_and_leaves_z3_usable(void **state G_GNUC_UNUSED) {
    Term body[] = {i, plus(i, 1), NULL};
    TestFlow loop = counting_loop(body, term_equal(i, term_integer(100000000)));
    g_autoptr(GPtrArray) invariants = term_lists_new(loop.flow.node_count);
    assert_int_equal(invariants_by_spacer(&loop.flow, 30, invariants), INVARIANTS_TOO_WEAK);
    assert_true(test_implies(program, term_and(term_less(i, j), term_less(j, n)), term_less(i, n)));
    test_flow_clear(&loop);
}

static void the_hull_finds_planted_equalities(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    const Term coordinates[] = {i, j, x, y};
    for (int round = 0; round < 50; round++) {
        int first = g_rand_int_range(random, -9, 10);
        int second = g_rand_int_range(random, -9, 10);
        AffineHull *hull = affine_hull_new(4, 0);
        for (int k = 0; k < 12; k++) {
            Number point[4];
            for (int c = 0; c < 4; c++) {
                point[c] = g_rand_int_range(random, -50, 50);
            }
            point[2] = first * point[0] + second * point[1] + round;
            affine_hull_add(hull, point);
        }
        for (size_t c = 0; c < 4; c++) {
            assert_int_equal(affine_hull_determines(hull, c), c == 2);
        }
        Term planted = term_sum(round, 2, (Number[]){first, second}, coordinates);
        assert_ptr_equal(term_equal(affine_hull_equation(hull, 2, coordinates), term_integer(0)),
                         term_equal(x, planted));
        affine_hull_free(hull);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_sums_keep_step),
        cmocka_unit_test(a_bound_may_need_a_condition),
        cmocka_unit_test(repeated_addition_is_a_product),
        cmocka_unit_test(unsigned_sums_are_congruent),
        cmocka_unit_test(a_queue_needs_a_fact_about_all_its_cells),
        cmocka_unit_test(a_shallow_error_is_run_into),
        cmocka_unit_test(a_deep_error_is_not_proved_away),
        cmocka_unit_test(spacer_finds_a_disjunction),
        cmocka_unit_test(spacer_gives_up_and_leaves_z3_usable),
        cmocka_unit_test(the_hull_finds_planted_equalities),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
