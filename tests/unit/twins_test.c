/* Programs with interchangeable threads, which the generator seldom writes, against brute force. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/refine/model/twins.h"
#include "portfolio/strategy.h"
#include "tests/support/trial.h"

enum { PROGRAMS = 60, TWINS = 3, PLACES = 3, VALUES = 5, MAX_STATES = 50000, PROCESSOR_MS = 2000 };

static const char *const specs[] = {"engine=refine,order=seq,commute=stratified,predicates=weakest",
                                    "engine=refine,order=lockstep,commute=semantic"};

static Term some_value(GRand *random) { return term_integer(g_rand_int_range(random, 0, VALUES)); }

static Term some_variable(const Program *program, GRand *random) {
    return program_term(program, (VariableId)g_rand_int_range(random, 0, 2));
}

/* A ring of steps that count up or down; the last may instead finish the thread. */
static void add_worker(Program *program, GRand *random) {
    LocationId places[PLACES + 1];
    for (size_t i = 0; i <= PLACES; i++) {
        places[i] =
            program_add_location(program, 1, i < PLACES ? LOCATION_PLAIN : LOCATION_FINISHED);
    }
    program_add_routine(program, &(Routine){.name = "worker", .entry = places[0]});
    size_t ring = PLACES + (g_rand_int_range(random, 0, 3) > 0);
    for (size_t i = 0; i < PLACES; i++) {
        Term target = some_variable(program, random);
        Term next = term_add(target, term_integer(g_rand_boolean(random) ? 1 : -1));
        Term limit = some_value(random);
        Term guard = term_not(term_equal(some_variable(program, random), limit));
        Assignment assignment = {target->symbol.variable, next};
        program_add_step(program,
                         &(Step){.from = places[i],
                                 .to = places[(i + 1) % ring],
                                 .guard = term_and(guard, term_within(next, 0, VALUES - 1)),
                                 .assignments = &assignment,
                                 .assignment_count = 1});
    }
    program_add_step(
        program, &(Step){.kind = STEP_FAIL,
                         .from = places[g_rand_int_range(random, 0, PLACES)],
                         .to = NO_ID,
                         .guard = term_equal(some_variable(program, random), some_value(random)),
                         .violated = PROPERTY_UNREACH_CALL});
}

static Program *random_program(uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Program *program = program_new(PROPERTY_UNREACH_CALL);
    for (size_t i = 0; i < 2; i++) {
        program_add_variable(
            program, &(Variable){.name = "x", .high = VALUES - 1, .initial = term_integer(2)});
    }
    LocationId at = program_add_location(program, 0, LOCATION_PLAIN);
    program_add_routine(program, &(Routine){.name = "main", .entry = at});
    add_worker(program, random);
    for (size_t i = 0; i < TWINS; i++) {
        LocationId next = program_add_location(program, 0, LOCATION_PLAIN);
        program_add_step(program,
                         &(Step){.kind = STEP_CREATE, .from = at, .to = next, .started = 1});
        at = next;
    }
    program_seal(program);
    return program;
}

static void the_workers_are_twins(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = random_program(0);
    Instances *instances = instances_new(program, 1);
    Actions *actions = actions_new(instances);
    assert_int_equal(twins_find(actions).all, thread_set_of(TWINS + 1) - 2);
    actions_free(actions);
    instances_free(instances);
}

static void sorting_twins_keeps_every_verdict(void **state G_GNUC_UNUSED) {
    unsigned verdicts[VERDICT_FALSE + 1] = {0};
    for (uint32_t seed = 0; seed < PROGRAMS; seed++) {
        g_autoptr(Program) program = random_program(seed);
        g_autoptr(OracleAnswer) answer = oracle_decide(program, MAX_STATES);
        assert_true(answer->is_complete);
        Trial trial = {.program = program, .answer = answer, .processor_ms = PROCESSOR_MS};
        assert_true(strategy_parse(specs[seed % G_N_ELEMENTS(specs)], &trial.strategy, NULL));
        trial.strategy.part_count = 1;
        TrialResult result = trial_run(&trial);
        if (result.is_fault ||
            (result.verdict == VERDICT_UNKNOWN && !g_str_equal(result.text, "timeout"))) {
            fail_msg("program %u: %s", seed, result.text);
        }
        verdicts[result.verdict]++;
    }
    assert_true(verdicts[VERDICT_TRUE] > 0 && verdicts[VERDICT_FALSE] > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_workers_are_twins),
        cmocka_unit_test(sorting_twins_keeps_every_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
