/* Reductions against their definition: of each class of traces they keep one, the least. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/refine/proof/decider.h"
#include "portfolio/refine/search/product.h"
#include "portfolio/strategy.h"
#include "tests/support/rows.h"

enum { PROGRAMS = 25, THREADS = 3, ROW_LENGTH = 2, VARIABLES = 4, MAX_STEPS = 16 };

static const char *const orders[] = {"seq", "lockstep", "loop-lockstep", "random:1", "random:2"};

static Program *random_program(uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Program *program = rows_new();
    Term variables[VARIABLES];
    for (size_t i = 0; i < VARIABLES; i++) {
        variables[i] = rows_add_variable(program, "x", NUMBER_MIN, NUMBER_MAX);
    }
    for (size_t thread = 0; thread < THREADS; thread++) {
        RowStep steps[ROW_LENGTH];
        for (size_t i = 0; i < ROW_LENGTH; i++) {
            Term target = variables[g_rand_int_range(random, 0, VARIABLES)];
            Term source = variables[g_rand_int_range(random, 0, VARIABLES)];
            steps[i] = (RowStep){NULL, target, term_add(source, term_integer(1))};
        }
        rows_add_thread(program, ROW_LENGTH, steps);
    }
    rows_finish(program, term_true());
    return program;
}

/* A depth-first walk in the order's ranking, which meets traces from the least to the greatest. */
typedef struct {
    Product *product;
    const Step *steps[MAX_STEPS];
    size_t length;
    GHashTable *classes; /* those met so far; NULL to keep every trace */
    GString *traces;     /* one a line */
    unsigned trace_count;
} Walk;

static bool writes_what_is_used(const Step *writer, const Step *user) {
    Term written = writer->assignment_count == 0
                       ? NULL
                       : term_variable((Symbol){writer->writes[0], THREAD_NONE, 0}, SORT_INTEGER);
    return written != NULL && user->assignment_count > 0 &&
           (user->writes[0] == writer->writes[0] ||
            term_mentions(user->assignments[0].value, written));
}

/* Two traces are equivalent exactly if they order all dependent steps alike. */
static char *class_of(const Walk *walk) {
    char *name = g_strnfill(MAX_STEPS * MAX_STEPS, '.');
    for (size_t later = 0; later < walk->length; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            const Step *first = walk->steps[earlier];
            const Step *second = walk->steps[later];
            if (writes_what_is_used(first, second) || writes_what_is_used(second, first)) {
                name[first->id * MAX_STEPS + second->id] = '<';
            }
        }
    }
    return name;
}

static void note_trace(Walk *walk) {
    walk->trace_count++;
    if (walk->classes == NULL || g_hash_table_add(walk->classes, class_of(walk))) {
        for (size_t i = 0; i < walk->length; i++) {
            g_string_append_printf(walk->traces, " %u", walk->steps[i]->id);
        }
        g_string_append_c(walk->traces, '\n');
    }
}

static void walk_from(Walk *walk, const State *state) {
    if (state->control->alarm_count > 0) {
        note_trace(walk);
    }
    for (Expansion expansion = expansion_start(walk->product, state);
         expansion_advance(&expansion);) {
        State target = expansion_target(walk->product, &expansion, state->known, 0);
        walk->steps[walk->length++] = expansion.edge->action->step;
        walk_from(walk, &target);
        walk->length--;
    }
}

/* The traces that a strategy keeps; with `classes`, only the first of each class. */
static char *traces_of(const Program *program, const char *order, const char *reduction,
                       GHashTable *classes, unsigned *count) {
    g_autofree char *spec = g_strdup_printf("engine=refine,order=%s,%s", order, reduction);
    Strategy strategy;
    assert_true(strategy_parse(spec, &strategy, NULL));
    Walk walk = {.product = product_new(program, &strategy, 1),
                 .classes = classes,
                 .traces = g_string_new(NULL)};
    Decider *decider = decider_new(walk.product->proof);
    State start = product_start(walk.product);
    walk_from(&walk, &start);
    decider_free(decider);
    product_free(walk.product);
    *count = walk.trace_count;
    return g_string_free(walk.traces, false);
}

static void sleep_sets_and_membranes_keep_the_least_of_each_class(void **state G_GNUC_UNUSED) {
    for (uint32_t seed = 0; seed < PROGRAMS; seed++) {
        g_autoptr(Program) program = random_program(seed);
        for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
            g_autoptr(GHashTable) classes =
                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
            unsigned all = 0;
            unsigned kept = 0;
            g_autofree char *least =
                traces_of(program, orders[i], "commute=none,sleep=none", classes, &all);
            g_autofree char *by_sets =
                traces_of(program, orders[i], "commute=syntactic,sleep=sets", NULL, &kept);
            g_autofree char *by_membranes =
                traces_of(program, orders[i], "commute=syntactic,sleep=membrane", NULL, &kept);
            assert_string_equal(by_sets, least);
            assert_string_equal(by_membranes, least);
            assert_in_range(kept, 1, all - 1);
        }
    }
}

static void increments_commute_semantically_but_not_syntactically(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = rows_new();
    Term x = rows_add_variable(program, "x", NUMBER_MIN, NUMBER_MAX);
    for (size_t thread = 0; thread < THREADS; thread++) {
        rows_add_thread(program, 1, &(RowStep){NULL, x, term_add(x, term_integer(1))});
    }
    rows_finish(program, term_true());
    unsigned count = 0;
    g_free(traces_of(program, "seq", "commute=syntactic,sleep=sets", NULL, &count));
    assert_int_equal(count, 3 * 2 * 1);
    g_free(traces_of(program, "seq", "commute=semantic,sleep=sets", NULL, &count));
    assert_int_equal(count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sleep_sets_and_membranes_keep_the_least_of_each_class),
        cmocka_unit_test(increments_commute_semantically_but_not_syntactically),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
