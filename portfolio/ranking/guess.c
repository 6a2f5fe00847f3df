#include "portfolio/ranking/guess.h"

#include "portfolio/invariants/formula.h"

enum { MAX_GUESSES = 64, MAX_PAIRED = 5, MAX_QUANTITIES = 24 };

static void add_guess(GPtrArray *guesses, Term guess) {
    if (guesses->len < MAX_GUESSES && !term_is_constant(guess) && !term_has_input(guess)) {
        terms_add(guesses, guess);
    }
}

static void collect_test(Term term, void *tests) {
    if (term_is_test(term)) {
        add_guess(tests, term);
    }
}

static void terms_add_tests(GPtrArray *tests, Term term) {
    term_walk(term, NULL, collect_test, tests);
}

/* The tests in the guards, and then those in the values. What the rules have added is left out, or
 * each function would suggest another. */
static GPtrArray *tests_of(const Tail *tail) {
    GPtrArray *tests = g_ptr_array_new();
    for (guint i = 0; i < tail->links->len; i++) {
        terms_add_tests(tests, links_at(tail->links, i)->own_guard);
    }
    for (guint i = 0; i < tail->links->len; i++) {
        const Link *link = links_at(tail->links, i);
        for (uint32_t j = 0; j < link->change_count; j++) {
            terms_add_tests(tests, link->changes[j].value);
        }
    }
    return tests;
}

static void note_width(Term term, void *width) {
    if (term->kind == TERM_WRAP) {
        *(unsigned *)width = term->width;
    }
}

/* The width at which the tail wraps a variable of `term`; 0 if it wraps none. */
static unsigned wrap_width(const Tail *tail, Term term) {
    unsigned width = 0;
    for (guint i = 0; width == 0 && i < tail->links->len; i++) {
        term_walk(link_apply(links_at(tail->links, i), term), NULL, note_width, &width);
    }
    return width;
}

/* The number that, times an odd stride by which some link moves the term, wraps to 1; else 1. */
static Number inverse_stride(const Tail *tail, Term term, unsigned width) {
    for (guint i = 0; i < tail->links->len; i++) {
        Term stride = term_subtract(link_apply(links_at(tail->links, i), term), term);
        stride = term_wrap(stride, width, true);
        if (term_is_constant(stride) && stride->value % 2 != 0) {
            uint64_t size = (uint64_t)ABS(stride->value);
            uint64_t inverse = 1;
            while (size * inverse != 1) { /* Newton's method doubles the bits that are right */
                inverse *= 2 - size * inverse;
            }
            return number_wrap(inverse, width, true);
        }
    }
    return 1;
}

static void add_distances(const Tail *tail, Term test, GPtrArray *functions) {
    bool may_change = false;
    for (guint i = 0; test->kind != TERM_VARIABLE && !may_change && i < tail->links->len; i++) {
        may_change = link_apply(links_at(tail->links, i), test) != test;
    }
    if (!may_change) {
        return;
    }
    Term above = test->arguments[0];
    Term below = term_scale(-1, above);
    add_guess(functions, below);
    add_guess(functions, above);
    /* A counter that wraps round comes to the edge of the test, from either side. */
    unsigned width = wrap_width(tail, above);
    for (Number edge = 0; width != 0 && edge <= (test->kind == TERM_AT_MOST_ZERO); edge++) {
        add_guess(functions, term_wrap(term_add(below, term_integer(edge)), width, false));
        add_guess(functions, term_wrap(term_subtract(above, term_integer(edge)), width, false));
    }
    /* With a longer stride, if that is odd, it may take several turns. */
    for (Number sign = -1; width != 0 && test->kind == TERM_IS_ZERO && sign <= 1; sign += 2) {
        Term turns = term_scale(sign * inverse_stride(tail, above, width), above);
        add_guess(functions, term_wrap(turns, width, false));
    }
}

void guess_distances(const Inquiry *inquiry, const Tail *tail, GPtrArray *functions) {
    g_autoptr(GPtrArray) tests = tests_of(tail);
    g_autoptr(GPtrArray) quantities = g_ptr_array_new();
    guess_quantities(tail, quantities);
    for (guint i = 0; i < quantities->len; i++) {
        terms_add_tests(tests, inquiry_ranges(inquiry, terms_at(quantities, i)));
    }
    for (guint i = 0; i < tests->len; i++) {
        add_distances(tail, terms_at(tests, i), functions);
    }
}

void guess_extremes(const GPtrArray *distances, GPtrArray *functions) {
    for (guint i = 0; i < MIN(distances->len, 2 * MAX_PAIRED); i++) {
        for (guint j = 0; j < i; j++) {
            Term first = terms_at(distances, j);
            Term second = terms_at(distances, i);
            terms_append(functions, term_choice(term_less(first, second), first, second));
            terms_append(functions, term_choice(term_less(first, second), second, first));
        }
    }
}

static void add_condition(GPtrArray *formulas, Term formula) {
    if (!terms_have(formulas, term_not(formula))) {
        add_guess(formulas, formula);
    }
}

void guess_conditions(const Tail *tail, GPtrArray *formulas) {
    g_autoptr(GPtrArray) tests = tests_of(tail);
    g_autoptr(GPtrArray) quantities = g_ptr_array_new();
    guess_quantities(tail, quantities);
    for (guint i = 0; i < tests->len; i++) {
        Term test = terms_at(tests, i);
        add_condition(formulas, test);
        if (test->kind == TERM_IS_ZERO) {
            add_condition(formulas, term_less(test->arguments[0], term_integer(0)));
        }
    }
    for (guint i = 0; i < quantities->len; i++) {
        add_condition(formulas, term_less(terms_at(quantities, i), term_integer(0)));
    }
}

static void collect_quantity(Term term, void *context) {
    GPtrArray *quantities = context;
    bool is_cell = term->kind == TERM_SELECT && term->depth <= 3;
    if (term->sort == SORT_INTEGER && (term->kind == TERM_VARIABLE || is_cell) &&
        quantities->len < MAX_QUANTITIES) {
        add_guess(quantities, term);
    }
}

void guess_quantities(const Tail *tail, GPtrArray *quantities) {
    for (guint i = 0; i < tail->links->len; i++) {
        term_walk(links_at(tail->links, i)->own_guard, NULL, collect_quantity, quantities);
    }
    for (guint next = 0; next < quantities->len; next++) {
        Term quantity = terms_at(quantities, next);
        for (guint i = 0; quantity->kind == TERM_VARIABLE && i < tail->links->len; i++) {
            term_walk(link_apply(links_at(tail->links, i), quantity), NULL, collect_quantity,
                      quantities);
        }
    }
}
