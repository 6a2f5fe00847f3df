/* The normal forms that other modules count on, and terms of extreme size. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

#include "shared/term/term.h"

static Term x, y, z, a, b, c, array;

static Term number(Number value) { return term_integer(value); }
static Term plus(Term term, Number value) { return term_add(term, number(value)); }
static Term bit(Term condition) { return term_choice(condition, number(1), number(0)); }

static void name_variable(GString *text, Symbol symbol, const void *context G_GNUC_UNUSED) {
    g_string_append_c(text, "xyzabcm"[symbol.variable]);
}

static void assert_text(Term term, const char *expected) {
    g_autoptr(GString) text = g_string_new(NULL);
    term_print(text, term, name_variable, NULL);
    assert_string_equal(text->str, expected);
}

static void numbers_divide_wrap_and_print(void **state G_GNUC_UNUSED) {
    assert_true(number_div(-7, 2) == -4 && number_div(-7, -2) == 4 && number_div(7, -2) == -3);
    assert_true(number_mod(-7, -2) == 1 && number_mod(NUMBER_MIN, -1) == 0);
    assert_true(number_wrap(128, 8, true) == -128 && number_wrap(-1, 64, false) == UINT64_MAX);
    Number read = 0;
    assert_true(number_parse(number_text(NUMBER_MIN).text, &read) && read == NUMBER_MIN);
    assert_false(number_parse("170141183460469231731687303715884105728", &read));
    assert_false(number_parse("-", &read) || number_parse("", &read) || number_parse("1x", &read));
}

static void sums_and_products_are_canonical(void **state G_GNUC_UNUSED) {
    assert_text(term_subtract(term_add(y, plus(term_scale(3, x), 1)), x), "2 * x + y + 1");
    assert_ptr_equal(term_multiply(plus(x, 1), y), term_add(y, term_multiply(y, x)));
    assert_ptr_equal(term_multiply(term_multiply(x, z), y), term_multiply(x, term_multiply(y, z)));
    assert_text(term_at_most(term_scale(2, x), number(5)), "x <= 2");
    assert_text(term_not(term_less(x, y)), "x >= y");
    assert_text(term_equal(term_scale(2, x), number(5)), "false");
}

static void small_choices_dissolve(void **state G_GNUC_UNUSED) {
    assert_ptr_equal(term_equal(bit(a), number(0)), term_not(a));
    assert_text(term_wrap(term_scale(-1, bit(a)), 8, false), "a ? 255 : 0");
    assert_text(term_equal(term_bit_and(bit(a), bit(b), 32), number(1)), "a && b");
    assert_text(term_choice(a, term_choice(a, x, y), z), "a ? x : z");
    assert_text(term_choice(a, term_choice(b, x, y), y), "a && b ? x : y");
    assert_text(term_choice(term_not(a), b, term_true()), "a || b");
    assert_text(term_multiply(bit(a), x), "a ? x : 0");
}

static void junctions_merge_their_members(void **state G_GNUC_UNUSED) {
    Term either = term_or(term_and(a, b), c);
    assert_text(term_and(either, term_not(either)), "false");
    assert_text(term_and(term_less(x, number(3)), term_less(x, number(5))), "x <= 2");
    assert_text(term_and(term_less(x, y), term_less(y, x)), "false");
    assert_text(term_and(term_at_most(x, y), term_at_most(y, x)), "x == y");
    assert_text(term_or(term_less(x, y), term_equal(x, y)), "x <= y");
    assert_text(term_and(a, term_implies(a, b)), "a && b");
    assert_text(term_or(term_and(a, b), term_and(a, term_not(b))), "a");
}

static void modular_terms_shed_what_makes_no_difference(void **state G_GNUC_UNUSED) {
    assert_text(term_wrap(plus(term_wrap(plus(x, 1), 32, true), 1), 32, false), "uint32(x + 2)");
    assert_text(term_wrap(plus(term_wrap(x, 8, false), 1), 32, true), "uint8(x) + 1");
    assert_text(term_div(plus(term_scale(4, x), 5), number(4)), "x + 1");
    assert_text(term_mod(term_add(term_scale(4, x), y), number(4)), "y mod 4");
    assert_text(term_bit_and(x, number(12), 32), "4 * ((x div 4) mod 4)");
    Term product = term_wrap(term_multiply(x, y), 64, false);
    assert_text(term_wrap(term_scale(3, product), 64, false), "uint64(3 * uint64(x * y))");
}

static void selects_look_through_stores(void **state G_GNUC_UNUSED) {
    Term stored = term_store(term_store(array, x, y), plus(x, 1), z);
    assert_ptr_equal(term_select(stored, x), y);
    assert_text(term_select(stored, plus(x, 2)), "m[x + 2]");
    assert_text(term_store(stored, x, z), "m[x + 1 := z][x := z]");
    assert_text(term_select(term_choice(a, array, term_filled(y)), x), "a ? m[x] : y");
    assert_text(term_choice(a, term_store(array, x, y), array), "m[x := a ? y : m[x]]");
}

static void overflow_is_never_folded(void **state G_GNUC_UNUSED) {
    Term square = term_multiply(number(UINT64_MAX), number(UINT64_MAX));
    assert_false(term_is_constant(square));
    assert_ptr_equal(term_wrap(square, 64, false), number(1));
    assert_false(term_is_constant(term_add(number(NUMBER_MAX), number(1))));
    assert_false(term_is_constant(term_div(number(NUMBER_MIN), number(-1))));
}

static Term x_to_y(Term variable, void *context G_GNUC_UNUSED) { return variable == x ? y : NULL; }

static Term z_to_substituted(Term variable, void *inner) {
    return variable == z ? term_substitute(inner, x_to_y, NULL) : NULL;
}

static void substitutions_nest(void **state G_GNUC_UNUSED) {
    Term shared = term_select(array, x);
    Term outer = term_store(term_filled(shared), z, shared);
    outer = term_store(term_store(term_filled(y), shared, z), y, term_select(outer, y));
    Term expected =
        term_store(term_store(term_filled(y), shared, term_select(array, y)), y, shared);
    assert_ptr_equal(term_substitute(outer, z_to_substituted, (void *)shared), expected);

    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(x, variables);
    term_collect_variables(x, variables);
    term_collect_variables(outer, variables);
    assert_int_equal(variables->len, 4);
    assert_true(term_mentions(outer, z) && !term_mentions(expected, z));
}

static void deep_terms_need_no_deep_stack(void **state G_GNUC_UNUSED) {
    enum { DEPTH = 100000 };
    Term of_x = x;
    Term of_y = y;
    Term formula = a;
    for (int i = 0; i < DEPTH; i++) {
        of_x = term_select(array, of_x);
        of_y = term_select(array, of_y);
        formula = (i % 2 == 0 ? term_and : term_or)(formula, term_equal(of_x, z));
    }
    assert_ptr_equal(term_substitute(of_x, x_to_y, NULL), of_y);
    assert_int_equal(term_size(of_x), DEPTH + 2);
    assert_int_equal(term_not(formula)->kind, TERM_AND);
    g_autoptr(GString) text = g_string_new(NULL);
    term_print(text, formula, name_variable, NULL);
    assert_non_null(strstr(text->str, "..."));
}

static void terms_are_substituted_together(void **state G_GNUC_UNUSED) {
    Term product = term_multiply(x, z);
    Term terms[] = {plus(product, 1), z, product, number(7), x};
    term_substitute_each(G_N_ELEMENTS(terms), terms, x_to_y, NULL);
    const Term expected[] = {plus(term_multiply(y, z), 1), z, term_multiply(y, z), number(7), y};
    assert_memory_equal(terms, expected, sizeof expected);
}

static void variables_are_listed_once(void **state G_GNUC_UNUSED) {
    assert_null(term_variables(number(7))[0]);
    Term inner = term_div(y, x);
    assert_memory_equal(term_variables(inner), ((Term[]){y, x, NULL}), 3 * sizeof(Term));
    Term outer = term_store(array, x, term_mod(inner, z));
    assert_memory_equal(term_variables(outer), ((Term[]){array, x, y, z, NULL}), 5 * sizeof(Term));
}

static Term variable(VariableId id, Sort sort) {
    return term_variable((Symbol){.variable = id}, sort);
}

int main(void) {
    x = variable(0, SORT_INTEGER);
    y = variable(1, SORT_INTEGER);
    z = variable(2, SORT_INTEGER);
    a = variable(3, SORT_BOOLEAN);
    b = variable(4, SORT_BOOLEAN);
    c = variable(5, SORT_BOOLEAN);
    array = variable(6, sort_array_of(SORT_INTEGER));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_divide_wrap_and_print),
        cmocka_unit_test(sums_and_products_are_canonical),
        cmocka_unit_test(small_choices_dissolve),
        cmocka_unit_test(junctions_merge_their_members),
        cmocka_unit_test(modular_terms_shed_what_makes_no_difference),
        cmocka_unit_test(selects_look_through_stores),
        cmocka_unit_test(overflow_is_never_folded),
        cmocka_unit_test(substitutions_nest),
        cmocka_unit_test(terms_are_substituted_together),
        cmocka_unit_test(variables_are_listed_once),
        cmocka_unit_test(deep_terms_need_no_deep_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
