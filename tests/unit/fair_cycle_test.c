/* The termination engine against a search of all states, on random programs, raw and simplified.
 *
 *     fair_cycle_test [FIRST_SEED COUNT] */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/strategy.h"
#include "shared/message/codec.h"
#include "shared/run/replay.h"
#include "shared/simplify/simplify.h"
#include "tests/support/spinner.h"

static unsigned first_seed = 0;
static unsigned seed_count = 150;

static void send_nothing(Port *port G_GNUC_UNUSED, const Triple *triple G_GNUC_UNUSED) {}
static void receive_nothing(Port *port G_GNUC_UNUSED, GArray *triples G_GNUC_UNUSED) {}
static void count_nothing(Port *port G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                          uint64_t amount G_GNUC_UNUSED) {}

static void yield_to_nobody(Port *port G_GNUC_UNUSED) {}

static Program *copy_of(const Program *program) {
    g_autoptr(GBytes) bytes = program_encode(program);
    return program_decode(bytes, NULL);
}

/* Returns whether the strategy decided. */
static bool try_strategy(const Program *program, const char *spec, bool fails, unsigned seed) {
    Strategy strategy;
    assert_true(strategy_parse(spec, &strategy, NULL));
    Port port = {.send = send_nothing,
                 .receive = receive_nothing,
                 .count = count_nothing,
                 .yield = yield_to_nobody,
                 .wants_proof = true};
    Outcome outcome = strategy.engine->search(program, &strategy, &port);
    if (outcome.verdict == (fails ? VERDICT_TRUE : VERDICT_FALSE)) {
        program_dump(program, stdout);
        fail_msg("seed %u, %s: the verdict is wrong", seed, spec);
    }
    if (outcome.verdict == VERDICT_TRUE) {
        assert_null(strategy.engine->check(program, &strategy, outcome.proof));
    } else if (outcome.verdict == VERDICT_FALSE) {
        g_autoptr(GBytes) bytes = schedule_encode(outcome.counterexample);
        g_autoptr(Schedule) sent = schedule_decode(bytes, NULL);
        assert_int_equal(replay(program, sent, NULL, NULL).status, REPLAY_VIOLATION);
    }
    if (fails) {
        json_t *empty = json_array();
        assert_non_null(strategy.engine->check(program, &strategy, empty));
        json_decref(empty);
    }
    schedule_free(outcome.counterexample);
    json_decref(outcome.proof);
    g_free(outcome.invariants);
    return outcome.verdict != VERDICT_UNKNOWN;
}

static void verdicts_agree_with_brute_force(void **state G_GNUC_UNUSED) {
    unsigned failing = 0;
    static const char *const OTHERS[] = {"engine=termination,track=constants", "threads=apart",
                                         "threads=agreed", "threads=paired"};
    unsigned decided[G_N_ELEMENTS(OTHERS)] = {0};
    for (unsigned seed = first_seed; seed < first_seed + seed_count; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Goal goal = GOAL_ANY_RUN;
        g_autoptr(Program) raw = spinner_generate(random, &goal);
        g_autoptr(Program) simple = program_simplify(copy_of(raw));
        if (seed_count == 1) {
            program_dump(raw, stdout);
            print_message("property %s, fairness %d, goal %d\n",
                          property_name((Property)raw->properties), raw->temporal.fairness, goal);
        }
        bool fails = spinner_has_counterexample(raw, goal);
        failing += fails;
        if (!try_strategy(raw, "engine=termination,track=many", fails, seed) ||
            !try_strategy(simple, "engine=termination,track=many", fails, seed)) {
            program_dump(raw, stdout);
            fail_msg("seed %u: a finite program is not decided", seed);
        }
        decided[seed % G_N_ELEMENTS(OTHERS)] +=
            try_strategy(simple, OTHERS[seed % G_N_ELEMENTS(OTHERS)], fails, seed);
    }
    assert_in_range(failing, seed_count / 8, seed_count - seed_count / 8);
    for (size_t i = 0; i < G_N_ELEMENTS(OTHERS); i++) {
        print_message("%s decides %u\n", OTHERS[i], decided[i]);
        assert_true(decided[i] >= seed_count / (i == 0 ? 6 : 40));
    }
}

int main(int count, char **words) {
    if (count == 3) {
        first_seed = (unsigned)g_ascii_strtoull(words[1], NULL, 10);
        seed_count = (unsigned)g_ascii_strtoull(words[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(verdicts_agree_with_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
