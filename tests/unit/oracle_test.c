/* The generator, the oracle and the replay against one another. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/run/replay.h"
#include "shared/run/shorten.h"
#include "tests/support/generator.h"
#include "tests/support/oracle.h"

enum { PROGRAM_COUNT = 150 };

static unsigned switch_count(const Schedule *schedule) {
    unsigned count = 0;
    for (guint i = 1; i < schedule->moves->len; i++) {
        count += g_array_index(schedule->moves, Move, i).thread !=
                 g_array_index(schedule->moves, Move, i - 1).thread;
    }
    return count;
}

/* Returns how many switches of thread shortening has saved. */
static int check_counterexample(const Program *program, const OracleAnswer *answer) {
    Schedule *schedule = answer->counterexample;
    Replay first = replay(program, schedule, NULL, NULL);
    assert_int_equal(first.status, REPLAY_VIOLATION);
    assert_true(first.violated & answer->violated);

    guint length = schedule->moves->len;
    unsigned switches = switch_count(schedule);
    schedule_shorten(program, schedule);
    Replay second = replay(program, schedule, NULL, NULL);
    assert_int_equal(second.status, REPLAY_VIOLATION);
    assert_int_equal(second.violated, first.violated);
    assert_true(schedule->moves->len <= length);
    return (int)switches - (int)switch_count(schedule);
}

static void generated_programs_are_varied_and_their_errors_replay(void **state G_GNUC_UNUSED) {
    unsigned safe_count = 0;
    PropertySet violated = 0;
    int saved_switches = 0;
    for (uint32_t seed = 0; seed < PROGRAM_COUNT; seed++) {
        g_autoptr(Program) program = generate_program(seed);
        g_autoptr(OracleAnswer) answer = oracle_decide(program, GENERATED_STATES);
        assert_true(answer->is_complete);
        assert_false(answer->breaks_range);
        safe_count += answer->violated == 0;
        violated |= answer->violated;
        if (answer->violated != 0) {
            saved_switches += check_counterexample(program, answer);
        }
    }
    assert_in_range(safe_count, PROGRAM_COUNT / 3, PROGRAM_COUNT * 2 / 3);
    assert_int_equal(violated,
                     PROPERTY_UNREACH_CALL | PROPERTY_NO_DATA_RACE | PROPERTY_NO_DEADLOCK);
    assert_true(saved_switches > 0);
}

static void damage(Schedule *schedule, const Program *program, GRand *random) {
    guint index = (guint)g_rand_int_range(random, 0, (gint32)schedule->moves->len);
    Move move = g_array_index(schedule->moves, Move, index);
    g_array_remove_index(schedule->moves, index);
    switch (g_rand_int_range(random, 0, 5)) {
    case 0: move.step = (StepId)g_rand_int_range(random, 0, (gint32)program->steps->len + 2); break;
    case 1: move.thread = (ThreadName)g_rand_int_range(random, 0, 9); break;
    case 2: move.input_count += (uint32_t)g_rand_int_range(random, -1, 2); break;
    default: index = (guint)g_rand_int_range(random, 0, (gint32)schedule->moves->len + 1);
    }
    g_array_insert_val(schedule->moves, index, move);
}

/* What the replay accepts, the oracle has found too. */
static void damaged_schedules_show_only_real_errors(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned rejected = 0;
    for (uint32_t seed = 0; seed < PROGRAM_COUNT / 3; seed++) {
        g_autoptr(Program) program = generate_program(seed);
        g_autoptr(OracleAnswer) answer = oracle_decide(program, GENERATED_STATES);
        for (unsigned round = 0; answer->violated != 0 && round < 20; round++) {
            damage(answer->counterexample, program, random);
            Replay result = replay(program, answer->counterexample, NULL, NULL);
            assert_true(result.status != REPLAY_VIOLATION || (result.violated & answer->violated));
            rejected += result.status != REPLAY_VIOLATION;
        }
    }
    assert_true(rejected > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_programs_are_varied_and_their_errors_replay),
        cmocka_unit_test(damaged_schedules_show_only_real_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
