/* Replay accepts a lasso only if it is real, repeats for ever, is fair and breaks the property. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/message/codec.h"
#include "shared/run/replay.h"

enum { CREATE, COUNT_UP, COUNT_DOWN, RETRY, RESET };

/* x starts as 2. Main may count up or down while x > 0, or retry spuriously; the other thread, if
 * x >= 3, may reset it. */
static Program *counter_program(PropertySet property, Fairness fairness) {
    Program *program = program_new(property);
    Variable model = {
        .name = "x", .low = NUMBER_MIN, .high = NUMBER_MAX, .initial = term_integer(2)};
    Term x = program_term(program, program_add_variable(program, &model));
    Term is_positive = term_less(term_integer(0), x);
    Term values[] = {term_add(x, term_integer(1)), term_add(x, term_integer(-1)), x};
    for (unsigned i = 0; i < 4; i++) {
        program_add_location(program, i / 2, i == 3 ? LOCATION_FINISHED : LOCATION_PLAIN);
    }
    program_add_routine(program, &(Routine){.name = "main", .entry = 0});
    program_add_routine(program, &(Routine){.name = "other", .entry = 2, .must_end = true});
    program_add_step(program, &(Step){.kind = STEP_CREATE, .from = 0, .to = 1, .started = 1});
    for (unsigned i = 0; i < G_N_ELEMENTS(values); i++) {
        program_add_step(program, &(Step){.from = 1,
                                          .to = 1,
                                          .guard = is_positive,
                                          .assignments = &(Assignment){0, values[i]},
                                          .assignment_count = 1,
                                          .is_spurious = COUNT_UP + i == RETRY});
    }
    program_add_step(program, &(Step){.from = 2,
                                      .to = 3,
                                      .guard = term_at_most(term_integer(3), x),
                                      .assignments = &(Assignment){0, term_integer(0)},
                                      .assignment_count = 1});
    program->temporal.fairness = fairness;
    program_seal(program);
    return program;
}

/* The loop's steps are main's, and end with CREATE. The set is low <= x <= high. */
static bool accepts(const Program *program, const StepId *loop, Number low, Number high) {
    g_autoptr(Schedule) schedule = schedule_new();
    schedule_add_move(schedule, THREAD_MAIN, CREATE, THREAD_NONE);
    for (; *loop != CREATE; loop++) {
        schedule_add_move(schedule, THREAD_MAIN, *loop, THREAD_NONE);
    }
    schedule->loop_start = 1;
    schedule->recurrent = term_within(program_term(program, 0), low, high);
    return replay(program, schedule, NULL, NULL).status == REPLAY_VIOLATION;
}

static const StepId UP[] = {COUNT_UP, CREATE};
static const StepId UP_AND_DOWN[] = {COUNT_UP, COUNT_DOWN, CREATE};
static const StepId DOWN_AND_UP[] = {COUNT_DOWN, COUNT_UP, CREATE};

static void the_set_must_be_reached_and_recur(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = counter_program(PROPERTY_TERMINATION, FAIRNESS_NONE);
    assert_true(accepts(program, UP, 1, NUMBER_MAX));
    assert_false(accepts(program, UP, 3, NUMBER_MAX));
    assert_false(accepts(program, UP, 0, NUMBER_MAX));
    assert_false(accepts(program, UP, 1, 1000));
    assert_false(accepts(program, (StepId[]){COUNT_DOWN, CREATE}, 1, NUMBER_MAX));
    assert_false(accepts(program, (StepId[]){RETRY, CREATE}, 2, 2));
    assert_false(accepts(program, (StepId[]){CREATE}, 2, 2));
}

static void the_loop_must_be_fair_in_every_round(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) weak = counter_program(PROPERTY_TERMINATION, FAIRNESS_WEAK);
    g_autoptr(Program) strong = counter_program(PROPERTY_TERMINATION, FAIRNESS_STRONG);
    assert_false(accepts(weak, UP, 1, NUMBER_MAX));
    assert_true(accepts(weak, UP_AND_DOWN, 2, 2));
    assert_false(accepts(strong, UP_AND_DOWN, 2, 2));
    assert_true(accepts(strong, DOWN_AND_UP, 2, 2));
}

static void the_loop_must_break_what_was_asked(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) safety = counter_program(PROPERTY_UNREACH_CALL, FAIRNESS_NONE);
    g_autoptr(Program) one_thread = counter_program(PROPERTY_THREAD_TERMINATION, FAIRNESS_NONE);
    assert_false(accepts(safety, UP, 1, NUMBER_MAX));
    assert_false(accepts(one_thread, UP, 1, NUMBER_MAX));

    g_autoptr(Program) program = counter_program(PROPERTY_LTL, FAIRNESS_NONE);
    Term is_two = term_equal(program_term(program, 0), term_integer(2));
    program->temporal = (Temporal){FAIRNESS_NONE, "GF\"x == 2\"", &is_two, 1};
    assert_true(accepts(program, UP_AND_DOWN, 2, 2));
    assert_false(accepts(program, UP, 1, NUMBER_MAX));
    assert_false(accepts(program, (StepId[]){CREATE}, 2, 2));
    program->temporal.formula = "FG\"x == 2\"";
    assert_false(accepts(program, UP_AND_DOWN, 2, 2));
}

/* Main alone, with x starting as 2. One step, while x is from 1 to 3, doubles it; another takes any
 * input above x, if x is above 3. */
static Program *leaping_program(void) {
    Program *program = program_new(PROPERTY_TERMINATION);
    Variable model = {.name = "x", .low = NUMBER_MIN, .high = NUMBER_MAX};
    model.initial = term_integer(2);
    Term x = program_term(program, program_add_variable(program, &model));
    model.initial = NULL;
    model.kind = VARIABLE_INPUT;
    Term input = program_term(program, program_add_variable(program, &model));
    program_add_routine(program, &(Routine){.name = "main"});
    program_add_location(program, 0, LOCATION_PLAIN);
    Term guards[] = {term_within(x, 1, 3),
                     term_and(term_less(term_integer(3), x), term_less(x, input))};
    Term values[] = {term_scale(2, x), input};
    for (unsigned i = 0; i < G_N_ELEMENTS(guards); i++) {
        program_add_step(program, &(Step){.guard = guards[i],
                                          .assignments = &(Assignment){0, values[i]},
                                          .assignment_count = 1});
    }
    program_seal(program);
    return program;
}

/* Why the schedule, as the clerk receives it, is no counterexample; "" if it is one. */
static const char *fault_when_sent(const Program *program, const Schedule *schedule) {
    g_autoptr(GBytes) bytes = schedule_encode(schedule);
    g_autoptr(Schedule) sent = schedule_decode(bytes, NULL);
    Replay run = replay(program, sent, NULL, NULL);
    return run.status == REPLAY_VIOLATION ? "" : run.reason;
}

static void the_rule_of_an_input_must_arrive(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = leaping_program();
    Term x = program_term(program, 0);
    g_autoptr(Schedule) schedule = schedule_new();
    schedule_add_move(schedule, THREAD_MAIN, 0, THREAD_NONE);
    schedule_add_move(schedule, THREAD_MAIN, 1, THREAD_NONE);
    schedule_bind_input(schedule, 1, term_integer(5));
    schedule->loop_start = 1;
    schedule->recurrent = term_less(term_integer(3), x);
    assert_string_equal(fault_when_sent(program, schedule), "the set is not recurrent");
    g_array_index(schedule->inputs, Binding, 0).rule = term_add(x, term_integer(1));
    assert_string_equal(fault_when_sent(program, schedule), "");
}

static void a_trap_must_hold_the_run(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = leaping_program();
    Term x = program_term(program, 0);
    Term is_even = term_equal(term_mod(x, term_integer(2)), term_integer(0));
    g_autoptr(Schedule) schedule = schedule_new();
    schedule_add_move(schedule, THREAD_MAIN, 0, THREAD_NONE);
    schedule->recurrent = term_and(is_even, term_within(x, 2, 4));
    g_array_append_val(schedule->trap, ((Snare){0, schedule->recurrent}));
    assert_string_equal(fault_when_sent(program, schedule), "the set is not recurrent");

    /* Now the second step leads back to 2, whatever the input. */
    program_step(program, 1)->guard = term_less(term_integer(3), x);
    program_step(program, 1)->assignments =
        program_keep(program, &(Assignment){0, term_integer(2)}, sizeof(Assignment));
    program_seal(program);
    assert_string_equal(fault_when_sent(program, schedule), "");
    program_step(program, 1)->is_spurious = true;
    assert_string_equal(fault_when_sent(program, schedule), "the set is not recurrent");
    g_array_index(schedule->trap, Snare, 0).formula = term_false();
    assert_string_equal(fault_when_sent(program, schedule), "the stem does not end in the trap");
    g_array_index(schedule->trap, Snare, 0).location = 1;
    assert_string_equal(fault_when_sent(program, schedule), "the trap is malformed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_set_must_be_reached_and_recur),
        cmocka_unit_test(the_loop_must_be_fair_in_every_round),
        cmocka_unit_test(the_loop_must_break_what_was_asked),
        cmocka_unit_test(the_rule_of_an_input_must_arrive),
        cmocka_unit_test(a_trap_must_hold_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
