/* The comparison with brute force has teeth: it notices tempting but unsound reductions. So does
 * the checker of certificates, without knowing the right answer.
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

#include "portfolio/refine/certificate/certificate.h"
#include "portfolio/refine/proof/decider.h"
#include "portfolio/refine/search/search.h"
#include "portfolio/strategy.h"
#include "tests/support/generator.h"
#include "tests/support/rows.h"
#include "tests/support/trial.h"

enum { MAX_PROGRAMS = 1000, WRONG_VERDICTS = 3, PROCESSOR_MS = 2000 };

typedef enum { SOUND, UNITES_RELATIONS, NEVER_WAKES, IGNORES_ALARMS, IGNORES_CONFLICTS } Flaw;

static Flaw flaw;

SleepMap sleep_map_after(const SleepMap *sleepy, unsigned budget, Commuters commuters,
                         void *context);
ThreadSet membrane_find(const MembraneView *view);

SleepMap sleep_map_after(const SleepMap *sleepy, unsigned budget, Commuters commuters,
                         void *context) {
    if (flaw == NEVER_WAKES) {
        return *sleepy;
    }
    if (flaw != UNITES_RELATIONS) {
        return sound_sleep_map_after(sleepy, budget, commuters, context);
    }
    /* A thread sleeps on if it commutes at any level, whatever its price. */
    ThreadSet threads = sleep_map_threads(sleepy);
    ThreadSet kept = commuters(context, 0, threads) | commuters(context, 1, threads);
    return (SleepMap){{kept, kept}};
}

/* Without alarms, the set is weakly persistent but no membrane; without conflicts, the reverse. */
static Outlook careless_outlook(void *context, unsigned thread) {
    const MembraneView *view = context;
    Outlook outlook = view->outlook(view->context, thread);
    if (flaw == IGNORES_ALARMS) {
        return (Outlook){.conflicts = outlook.conflicts};
    }
    outlook.conflicts = flaw == IGNORES_CONFLICTS ? 0 : outlook.conflicts;
    return outlook;
}

ThreadSet membrane_find(const MembraneView *view) {
    MembraneView careless = *view;
    careless.outlook = careless_outlook;
    careless.context = (void *)view;
    return sound_membrane_find(&careless);
}

static Strategy strategy_of(const char *spec) {
    Strategy strategy;
    assert_true(strategy_parse(spec, &strategy, NULL));
    strategy.part_count = 1;
    return strategy;
}

static bool is_proved_by(const Program *program, Term predicate, bool needs_certificate) {
    Strategy strategy = strategy_of("engine=refine,order=seq,commute=stratified,sleep=sets");
    Product *product = product_new(program, &strategy, 1);
    Decider *decider = decider_new(product->proof);
    g_autoptr(GPtrArray) predicates = g_ptr_array_new();
    g_ptr_array_add(predicates, (gpointer)predicate);
    product_learn(product, predicates);
    uint64_t states = 0;
    g_autoptr(GArray) path = search_for_alarm(product, &states);
    Outcome outcome = {.verdict = path == NULL ? VERDICT_TRUE : VERDICT_UNKNOWN};
    if (path == NULL && needs_certificate) {
        Relaxation none = {.real = (Program *)program, .is_real = true};
        assert_true(refinement_certify(product, (Scope){&none, 1, &strategy, true}, &outcome));
        json_decref(outcome.proof);
        g_free(outcome.invariants);
    }
    decider_free(decider);
    product_free(product);
    return outcome.verdict == VERDICT_TRUE;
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

    assert_false(is_proved_by(program, term_equal(z, two), false));
    flaw = UNITES_RELATIONS;
    assert_true(is_proved_by(program, term_equal(z, two), false));
    assert_false(is_proved_by(program, term_equal(z, two), true));
    flaw = SOUND;
}

/* Whether the flaw gives a wrong TRUE. If so, the checker must fault its proof. */
static bool is_misled(uint32_t seed, Flaw tried) {
    g_autoptr(Program) program = generate_program(seed);
    g_autoptr(OracleAnswer) answer = oracle_decide(program, GENERATED_STATES);
    Trial trial = {.program = program,
                   .answer = answer,
                   .strategy = strategy_of("engine=refine,commute=semantic,sleep=membrane"),
                   .processor_ms = PROCESSOR_MS,
                   .skips_proof = true};
    flaw = tried;
    bool is_wrong = answer->violated != 0 && g_str_equal(trial_run(&trial).text, "WRONG TRUE");
    trial.skips_proof = false;
    if (is_wrong) {
        assert_int_not_equal(trial_run(&trial).verdict, VERDICT_TRUE);
    }
    flaw = SOUND;
    if (is_wrong) {
        assert_int_equal(trial_run(&trial).verdict, VERDICT_FALSE);
    }
    return is_wrong;
}

static void assert_that_it_misleads(Flaw tried) {
    unsigned count = 0;
    for (uint32_t seed = 0; seed < MAX_PROGRAMS && count < WRONG_VERDICTS; seed++) {
        count += is_misled(seed, tried);
    }
    assert_int_equal(count, WRONG_VERDICTS);
}

static void a_set_that_is_no_membrane_hides_an_error(void **state G_GNUC_UNUSED) {
    assert_that_it_misleads(IGNORES_ALARMS);
}

static void a_set_that_is_not_persistent_hides_an_error(void **state G_GNUC_UNUSED) {
    assert_that_it_misleads(IGNORES_CONFLICTS);
}

static void a_thread_that_never_wakes_hides_an_error(void **state G_GNUC_UNUSED) {
    assert_that_it_misleads(NEVER_WAKES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_union_of_two_safe_relations_proves_a_failing_program),
        cmocka_unit_test(a_set_that_is_no_membrane_hides_an_error),
        cmocka_unit_test(a_set_that_is_not_persistent_hides_an_error),
        cmocka_unit_test(a_thread_that_never_wakes_hides_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
