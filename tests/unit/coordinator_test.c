/* The real coordinator among pretended workers, which misbehave on cue. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/strategy.h"
#include "tests/support/simulation.h"

#define STRATEGY "engine=explore,goal=proof"

enum { PARTS = 5, ODD_PART = 0 };

/* With every axis fixed, and an engine that forms no crews, further workers can only get parts. */
static const char *only_strategy(void) {
    Strategy strategy;
    assert_true(strategy_parse(STRATEGY, &strategy, NULL));
    return strategy_name(&strategy);
}

typedef void Misdeed(Simulation *simulation, uint32_t worker, const json_t *turn);

/* All parts are proved, but for ODD_PART, whose first searches do something else. */
typedef struct {
    Misdeed *misdeed;
    unsigned times;
    unsigned starts[PARTS];
} Scene;

static void prove(Simulation *simulation, uint32_t worker, const json_t *turn) {
    simulation_answer(simulation, worker, turn, MESSAGE_OUTCOME,
                      json_pack("{si}", "verdict", VERDICT_TRUE));
}

static void refute(Simulation *simulation, uint32_t worker, const json_t *turn) {
    simulation_answer(simulation, worker, turn, MESSAGE_OUTCOME,
                      json_pack("{si ss}", "verdict", VERDICT_FALSE, "schedule", ""));
}

static void give_up(Simulation *simulation, uint32_t worker, const json_t *turn) {
    simulation_answer(simulation, worker, turn, MESSAGE_OUTCOME,
                      json_pack("{ss}", "reason", "too hard"));
}

static void get_killed(Simulation *simulation, uint32_t worker, const json_t *turn) {
    simulation_answer(simulation, worker, turn, MESSAGE_OUTCOME,
                      json_pack("{ss sb}", "reason", "too hard", "is_lost", true));
}

static void die(Simulation *simulation, uint32_t worker, const json_t *turn G_GNUC_UNUSED) {
    simulation_post(simulation, (Event){EVENT_WORKER_LOST, worker, NULL});
}

static void babble(Simulation *simulation, uint32_t worker, const json_t *turn G_GNUC_UNUSED) {
    simulation_post(simulation, (Event){EVENT_FRAME, worker, g_bytes_new_static("\xC1", 1)});
}

static void prove_in_anothers_name(Simulation *simulation, uint32_t worker, const json_t *turn) {
    prove(simulation, (worker + 1) % PARTS, turn);
}

static void play(Simulation *simulation, uint32_t worker, const json_t *turn) {
    Scene *scene = simulation->context;
    json_int_t part = json_get_integer(turn, "part");
    if (json_get_integer(turn, "parts") != PARTS) {
        give_up(simulation, worker, turn); /* workers that fall idle get another split */
    } else if (++scene->starts[part] <= scene->times && part == ODD_PART) {
        scene->misdeed(simulation, worker, turn);
    } else {
        prove(simulation, worker, turn);
        prove(simulation, worker, turn); /* a part counts once */
    }
}

static void assert_verdict(Simulation simulation, unsigned workers, const char *spec,
                           const char *verdict) {
    simulation.proposal = STRATEGY;
    g_autoptr(json_t) figures =
        simulate(&simulation, workers, 2, (char *[]){"--strategy", (char *)spec, NULL});
    assert_string_equal(json_get_string(figures, "verdict"), verdict);
}

static void assert_scene(Misdeed *misdeed, unsigned times, const char *verdict, unsigned starts) {
    Scene scene = {misdeed, times, {0}};
    assert_verdict((Simulation){.script = play, .context = &scene}, PARTS, only_strategy(),
                   verdict);
    assert_int_equal(scene.starts[ODD_PART], starts);
}

static void true_needs_every_part(void **state G_GNUC_UNUSED) {
    assert_scene(prove, 1, "TRUE", 1);
    assert_scene(give_up, 1, "UNKNOWN(too hard)", 1);
    assert_scene(refute, 1, "FALSE(unreach-call)", 1);
    assert_scene(prove_in_anothers_name, 1, "UNKNOWN(interrupted)", 1);
}

static void a_lost_part_is_dealt_again_but_not_for_ever(void **state G_GNUC_UNUSED) {
    assert_scene(get_killed, 1, "TRUE", 2);
    assert_scene(die, 1, "TRUE", 2);
    assert_scene(babble, 2, "TRUE", 3);
    assert_scene(get_killed, 100, "UNKNOWN(too hard)", 3);
}

static void a_rejected_counterexample_is_no_verdict(void **state G_GNUC_UNUSED) {
    assert_verdict((Simulation){.script = refute, .rejects_claims = true}, 1, only_strategy(),
                   "UNKNOWN(internal error: a false counterexample: no run)");
}

static void refute_and_lose_clerk(Simulation *simulation, uint32_t worker, const json_t *turn) {
    if (worker == 1) {
        refute(simulation, worker, turn);
        die(simulation, 0, turn);
    }
}

static void a_second_clerk_judges_for_a_lost_one(void **state G_GNUC_UNUSED) {
    assert_verdict((Simulation){.script = refute_and_lose_clerk}, 2, only_strategy(),
                   "FALSE(unreach-call)");
}

static void disagree(Simulation *simulation, uint32_t worker, const json_t *turn) {
    (worker == *(uint32_t *)simulation->context ? prove : refute)(simulation, worker, turn);
}

static void verdicts_that_disagree_are_an_error(void **state G_GNUC_UNUSED) {
    for (uint32_t prover = 0; prover < 2; prover++) {
        assert_verdict((Simulation){.script = disagree, .context = &prover}, 2, "engine=explore",
                       "UNKNOWN(internal error: two verdicts disagree)");
    }
}

static void talk_nonsense(Simulation *simulation, uint32_t worker, const json_t *turn) {
    GRand *random = simulation->context;
    for (int i = 0; i < 3 && simulation->received[MESSAGE_TURN] < 300; i++) {
        int kind = g_rand_int_range(random, 0, 12);
        json_t *body =
            json_pack("{si sb sb sf}", "verdict", g_rand_int_range(random, 2, 9), "is_due",
                      g_rand_boolean(random), "is_lost", g_rand_boolean(random), "cpu_s",
                      g_rand_double_range(random, -1, 9));
        json_object_set_new(
            body, "search",
            json_integer(json_get_integer(turn, "search") - g_rand_int_range(random, 0, 2)));
        simulation_say(simulation, worker,
                       kind < 8    ? MESSAGE_REPORT
                       : kind < 11 ? MESSAGE_OUTCOME
                                   : (MessageKind)g_rand_int_range(random, 0, MESSAGE_KIND_COUNT),
                       body);
    }
}

static void nonsense_gives_no_verdict(void **state G_GNUC_UNUSED) {
    for (guint32 seed = 0; seed < 20; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Simulation simulation = {.proposal = STRATEGY, .script = talk_nonsense, .context = random};
        g_autoptr(json_t) figures =
            simulate(&simulation, 6, 2, (char *[]){"--strategy=engine=explore", NULL});
        assert_false(g_str_has_prefix(json_get_string(figures, "verdict"), "TRUE"));
        assert_false(g_str_has_prefix(json_get_string(figures, "verdict"), "FALSE"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(true_needs_every_part),
        cmocka_unit_test(a_lost_part_is_dealt_again_but_not_for_ever),
        cmocka_unit_test(a_rejected_counterexample_is_no_verdict),
        cmocka_unit_test(a_second_clerk_judges_for_a_lost_one),
        cmocka_unit_test(verdicts_that_disagree_are_an_error),
        cmocka_unit_test(nonsense_gives_no_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
