/* The comparison with brute force has teeth: it notices two tempting but unsound reductions.
 *
 * This file includes the two modules under other names and defines their functions itself, so the
 * linker takes these in place of the library's. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define sleep_map_after sound_sleep_map_after
#define membrane_find sound_membrane_find
#include "portfolio/reduction/membrane.c"  // NOLINT(bugprone-suspicious-include)
#include "portfolio/reduction/sleep_map.c" // NOLINT(bugprone-suspicious-include)
#undef sleep_map_after
#undef membrane_find

#include "portfolio/refine/proof/decider.h"
#include "portfolio/refine/search/search.h"
#include "portfolio/strategy.h"
#include "tests/support/generator.h"
#include "tests/support/rows.h"
#include "tests/support/trial.h"

enum { MAX_PROGRAMS = 1000, PROCESSOR_MS = 2000 };

static bool unites_relations;
static bool ignores_alarms;

SleepMap sleep_map_after(const SleepMap *sleepy, unsigned budget, Commuters commuters,
                         void *context);
ThreadSet membrane_find(const MembraneView *view);

/* The fault: a thread sleeps on if it commutes at any level, whatever its price. */
SleepMap sleep_map_after(const SleepMap *sleepy, unsigned budget, Commuters commuters,
                         void *context) {
    if (!unites_relations) {
        return sound_sleep_map_after(sleepy, budget, commuters, context);
    }
    ThreadSet threads = sleep_map_threads(sleepy);
    ThreadSet kept = commuters(context, 0, threads) | commuters(context, 1, threads);
    return (SleepMap){{kept, kept}};
}

static Outlook outlook_without_alarms(void *context, unsigned thread) {
    const MembraneView *view = context;
    return (Outlook){.conflicts = view->outlook(view->context, thread).conflicts};
}

/* The fault: the set is weakly persistent, but need not be a membrane. */
ThreadSet membrane_find(const MembraneView *view) {
    MembraneView careless = *view;
    careless.outlook = outlook_without_alarms;
    careless.context = (void *)view;
    return sound_membrane_find(ignores_alarms ? &careless : view);
}

static Strategy strategy_of(const char *spec) {
    Strategy strategy;
    assert_true(strategy_parse(spec, &strategy, NULL));
    strategy.part_count = 1;
    return strategy;
}

static bool is_proved_by(const Program *program, Term predicate) {
    Strategy strategy = strategy_of("engine=refine,order=seq,commute=stratified,sleep=sets");
    Product *product = product_new(program, &strategy, 1);
    Decider *decider = decider_new(product->proof);
    g_autoptr(GPtrArray) predicates = g_ptr_array_new();
    g_ptr_array_add(predicates, (gpointer)predicate);
    product_learn(product, predicates);
    uint64_t states = 0;
    g_autoptr(GArray) path = search_for_alarm(product, &states);
    decider_free(decider);
    product_free(product);
    return path == NULL;
}

/* x := 1  ||  assume x == 1; z := 1  ||  assume x == 2; z := 2, and then assert z == 2. The last
 * two commute concretely, and the first commutes with both in a proof that mentions only z. */
static void the_union_of_two_safe_relations_proves_a_failing_program(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = rows_new();
    Term x = rows_add_variable(program, "x", 0, 2);
    Term z = rows_add_variable(program, "z", 0, 2);
    Term one = term_integer(1);
    Term two = term_integer(2);
    rows_add_thread(program, 1, &(RowStep){NULL, x, one});
    rows_add_thread(program, 1, &(RowStep){term_equal(x, one), z, one});
    rows_add_thread(program, 1, &(RowStep){term_equal(x, two), z, two});
    rows_finish(program, term_not(term_equal(z, two)));
    g_autoptr(OracleAnswer) answer = oracle_decide(program, GENERATED_STATES);
    assert_int_equal(answer->violated, PROPERTY_UNREACH_CALL);

    assert_false(is_proved_by(program, term_equal(z, two)));
    unites_relations = true;
    assert_true(is_proved_by(program, term_equal(z, two)));
    unites_relations = false;
}

static void a_set_that_is_no_membrane_hides_an_error(void **state G_GNUC_UNUSED) {
    for (uint32_t seed = 0; seed < MAX_PROGRAMS; seed++) {
        g_autoptr(Program) program = generate_program(seed);
        g_autoptr(OracleAnswer) answer = oracle_decide(program, GENERATED_STATES);
        Trial trial = {.program = program,
                       .answer = answer,
                       .strategy = strategy_of("engine=refine,commute=semantic,sleep=membrane"),
                       .processor_ms = PROCESSOR_MS};
        ignores_alarms = true;
        bool is_caught = answer->violated != 0 && g_str_equal(trial_run(&trial).text, "WRONG TRUE");
        ignores_alarms = false;
        if (is_caught) {
            assert_int_equal(trial_run(&trial).verdict, VERDICT_FALSE);
            return;
        }
    }
    fail_msg("no generated program shows the fault");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_union_of_two_safe_relations_proves_a_failing_program),
        cmocka_unit_test(a_set_that_is_no_membrane_hides_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
