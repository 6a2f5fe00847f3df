#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/ranking/ranking.h"

static Term variable(VariableId id) {
    return term_variable((Symbol){.variable = id}, SORT_INTEGER);
}
static Term input(void) { return term_variable((Symbol){.version = 1}, SORT_INTEGER); }
static Term plus(Term term, Number constant) { return term_add(term, term_integer(constant)); }
static Term is_positive(Term term) { return term_less(term_integer(0), term); }

#define X variable(0)
#define Y variable(1)
#define LOOP(condition, ...)                                                                       \
    ((Link){.guard = (condition),                                                                  \
            .changes = (Change[]){__VA_ARGS__},                                                    \
            .change_count = sizeof((Change[]){__VA_ARGS__}) / sizeof(Change)})

static Term excused_while_y_is_zero(const void *context G_GNUC_UNUSED, uint32_t node G_GNUC_UNUSED,
                                    unsigned obligation G_GNUC_UNUSED) {
    return term_equal(Y, term_integer(0));
}

/* The links are loops at one node. A proof that is found must pass the checker. */
static bool ends(FairSystem system, size_t count, const Link *loops) {
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    system.links = g_array_append_vals(links, loops, (guint)count);
    system.node_count = 1;
    g_auto(Inquiry) inquiry = inquiry_new(&system);
    g_autoptr(GArray) uses = rule_uses_new();
    g_autoptr(GPtrArray) suspects = tails_new();
    bool is_proved = ranking_prove(&inquiry, &(RankingEffort){3, 1, 3000, NULL}, uses, suspects);
    assert_int_equal(is_proved, suspects->len == 0);
    assert_true(!is_proved || tails_check(&inquiry, uses));
    return is_proved;
}

static void finds_each_shape_of_function(void **state G_GNUC_UNUSED) {
    Term both = term_and(is_positive(X), is_positive(Y));
    Link sum[] = {LOOP(both, {X, plus(Y, -1)}, {Y, X})};
    Link lexicographic[] = {LOOP(both, {X, plus(X, -1)}, {Y, input()}),
                            LOOP(both, {Y, plus(Y, -1)})};
    Link phases[] = {LOOP(is_positive(X), {X, term_add(X, Y)}, {Y, plus(Y, -1)})};
    Link halving[] = {LOOP(is_positive(X), {X, term_div(X, term_integer(2))})};
    Link least[] = {LOOP(term_and(both, term_less(X, Y)), {X, plus(X, -1)}, {Y, input()}),
                    LOOP(term_and(both, term_less(Y, X)), {Y, plus(Y, -1)}, {X, input()})};
    Link only_a_union[] = {LOOP(both, {X, plus(X, -1)}, {Y, X}),
                           LOOP(both, {X, plus(Y, -2)}, {Y, plus(X, 1)})};
    assert_true(ends((FairSystem){0}, 2, only_a_union));
    Link few_rounds[] = {LOOP(is_positive(X), {X, plus(term_scale(-2, X), 10)})};
    assert_true(ends((FairSystem){0}, 1, few_rounds));
    assert_true(ends((FairSystem){0}, 1, sum));
    assert_true(ends((FairSystem){0}, 2, lexicographic));
    assert_true(ends((FairSystem){0}, 1, phases));
    assert_true(ends((FairSystem){0}, 1, halving));
    assert_true(ends((FairSystem){0}, 2, least));
}

static void proves_nothing_of_endless_loops(void **state G_GNUC_UNUSED) {
    Term both = term_and(is_positive(X), is_positive(Y));
    Link each_alone_ends[] = {LOOP(both, {X, plus(X, -1)}, {Y, plus(Y, 1)}),
                              LOOP(both, {Y, plus(Y, -1)}, {X, plus(X, 1)})};
    Link unbounded[] = {LOOP(is_positive(Y), {X, plus(X, -1)})};
    assert_false(ends((FairSystem){0}, 2, each_alone_ends));
    assert_false(ends((FairSystem){0}, 1, unbounded));
    /* Looking ahead must not take the next round's input for this round's. */
    Link ever_greater[] = {LOOP(term_less(X, input()), {X, input()})};
    assert_false(ends((FairSystem){0}, 1, ever_greater));
}

static void uses_fairness_only_where_it_binds(void **state G_GNUC_UNUSED) {
    Link loops[] = {LOOP(is_positive(X), {X, plus(X, -1)}), LOOP(is_positive(X), {X, X})};
    loops[0].grants = obligation_bit(0);
    FairSystem compassionate = {.obligations = obligation_bit(0),
                                .excuse = excused_while_y_is_zero};
    assert_false(ends((FairSystem){0}, 2, loops));
    assert_true(ends((FairSystem){.obligations = obligation_bit(0)}, 2, loops));
    assert_false(ends(compassionate, 2, loops));
    loops[1].guard = is_positive(Y);
    assert_true(ends(compassionate, 2, loops));
}

static bool accepts(Link loop, Term function) {
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    FairSystem system = {.node_count = 1, .links = g_array_append_val(links, loop)};
    g_auto(Inquiry) inquiry = inquiry_new(&system);
    g_autoptr(GArray) uses = rule_uses_new();
    RuleUse use = {RULE_DESCENT, g_ptr_array_new(), 0};
    g_ptr_array_add(use.terms, (gpointer)function);
    return tails_check(&inquiry, g_array_append_val(uses, use));
}

static void checker_refuses_false_functions(void **state G_GNUC_UNUSED) {
    assert_true(accepts(LOOP(is_positive(X), {X, plus(X, -1)}), X));
    assert_false(accepts(LOOP(is_positive(X), {X, plus(X, 1)}), X));
    assert_false(accepts(LOOP(is_positive(X), {X, plus(X, 1)}), term_scale(-1, X)));
    assert_false(accepts(LOOP(is_positive(X), {X, plus(X, -1)}), is_positive(X)));
    /* This would pass if an input kept its value from one round to the next. */
    assert_false(accepts(LOOP(term_less(X, input()), {X, plus(X, 1)}), term_subtract(input(), X)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_each_shape_of_function),
        cmocka_unit_test(proves_nothing_of_endless_loops),
        cmocka_unit_test(uses_fairness_only_where_it_binds),
        cmocka_unit_test(checker_refuses_false_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
