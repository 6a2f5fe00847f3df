/* The fine points of the replay, on programs written by hand. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/program/liveness.h"
#include "shared/run/replay.h"
#include "shared/run/shorten.h"

/* Each test's program has the routines main and worker, and lists its steps by source location, so
 * that they keep their numbers. Locations 0 to 3 are main's, and 4 to 7 the worker's. */
enum { WORKER_ENTRY = 4, WORKER_ATOMIC = 6, WORKER_END = 7 };

static Program *program;
static Schedule *schedule;

static int start(void **state G_GNUC_UNUSED) {
    static const LocationKind kinds[] = {
        [WORKER_ATOMIC] = LOCATION_ATOMIC, [WORKER_END] = LOCATION_FINISHED};
    program = program_new(PROPERTIES_DEFAULT);
    schedule = schedule_new();
    for (LocationId id = 0; id <= WORKER_END; id++) {
        program_add_location(program, id / WORKER_ENTRY, kinds[id]);
    }
    program_add_routine(program, &(Routine){.entry = 0});
    program_add_routine(program, &(Routine){.entry = WORKER_ENTRY});
    return 0;
}

static int finish(void **state G_GNUC_UNUSED) {
    program_free(program);
    schedule_free(schedule);
    return 0;
}

static Term variable(Variable description) {
    return program_term(program, program_add_variable(program, &description));
}

static Term shared(Term initial) {
    return variable((Variable){
        .sort = initial->sort, .low = NUMBER_MIN, .high = NUMBER_MAX, .initial = initial});
}

static void add(Step step) { program_add_step(program, &step); }

static void add_assignment(LocationId from, LocationId to, Term target, Term value) {
    add((Step){.from = from,
               .to = to,
               .assignments = &(Assignment){target->symbol.variable, value},
               .assignment_count = 1});
}

static void add_failure(LocationId from, Term guard) {
    add((Step){.kind = STEP_FAIL, .from = from, .guard = guard, .violated = PROPERTY_UNREACH_CALL});
}

static void move(ThreadName thread, StepId step) {
    schedule_add_move(schedule, thread, step, THREAD_NONE);
}
static ThreadName child(StepId step, uint32_t occurrence) {
    return thread_name((ThreadOrigin){THREAD_MAIN, step, occurrence});
}
static Binding *input(guint index) { return &g_array_index(schedule->inputs, Binding, index); }

static ReplayStatus run(void) {
    program_seal(program);
    return replay(program, schedule, NULL, NULL).status;
}

static void bound_values_must_be_in_range(void **state G_GNUC_UNUSED) {
    Term cells = variable((Variable){.sort = sort_array_of(SORT_INTEGER), .low = 1, .high = 5});
    Term index = variable((Variable){.kind = VARIABLE_INPUT, .high = 3});
    add_failure(0, term_less(term_integer(0), term_select(cells, index)));
    move(THREAD_MAIN, 0);
    assert_int_equal(run(), REPLAY_VIOLATION);
    schedule_bind_input(schedule, index->symbol.variable, term_integer(4));
    assert_int_equal(run(), REPLAY_INVALID);
    input(0)->value = term_integer(3);
    assert_int_equal(run(), REPLAY_VIOLATION);
    schedule_bind_initial(
        schedule, cells->symbol.variable, THREAD_NONE,
        term_store(term_filled(term_integer(1)), term_integer(9), term_integer(6)));
    assert_int_equal(run(), REPLAY_INVALID);
}

static void fresh_numbers_are_distinct(void **state G_GNUC_UNUSED) {
    Term fresh = variable((Variable){.kind = VARIABLE_FRESH, .high = NUMBER_MAX});
    Term kept = shared(term_integer(0));
    add_assignment(0, 1, kept, fresh);
    add_failure(1, term_equal(kept, fresh));
    move(THREAD_MAIN, 0);
    move(THREAD_MAIN, 1);
    schedule_bind_input(schedule, fresh->symbol.variable, term_integer(FIRST_FRESH));
    assert_int_equal(run(), REPLAY_INVALID);
    g_array_index(schedule->moves, Move, 0).input_count = 1;
    assert_int_equal(run(), REPLAY_INVALID);
    program_step(program, 1)->guard = term_not(term_equal(kept, fresh));
    g_array_index(schedule->moves, Move, 0).input_count = 0;
    assert_int_equal(run(), REPLAY_VIOLATION);
}

static void guesses_and_undefined_steps_bar_false(void **state G_GNUC_UNUSED) {
    Term guess = variable((Variable){.kind = VARIABLE_GUESS, .high = 1});
    add_assignment(0, 1, shared(term_integer(0)), guess);
    add_failure(1, NULL);
    move(THREAD_MAIN, 0);
    move(THREAD_MAIN, 1);
    assert_int_equal(run(), REPLAY_UNSUPPORTED);
    program_step(program, 0)->defined = term_false();
    assert_int_equal(run(), REPLAY_UNDEFINED);
}

static void only_the_low_bits_of_a_huge_product_are_known(void **state G_GNUC_UNUSED) {
    Term large = shared(term_integer(UINT64_MAX));
    Term square = term_multiply(large, large);
    add_failure(0, term_equal(term_wrap(square, 64, false), term_integer(1)));
    move(THREAD_MAIN, 0);
    assert_int_equal(run(), REPLAY_VIOLATION);
    program_step(program, 0)->guard = term_less(square, term_integer(5));
    assert_int_equal(run(), REPLAY_UNSUPPORTED);
}

static void an_atomic_location_hides_other_threads_failures(void **state G_GNUC_UNUSED) {
    add((Step){.kind = STEP_CREATE, .from = 0, .to = 1, .started = 1});
    add_failure(1, NULL);
    add((Step){.from = WORKER_ENTRY, .to = WORKER_ATOMIC});
    move(THREAD_MAIN, 0);
    move(child(0, 0), 2);
    move(THREAD_MAIN, 1);
    assert_int_equal(run(), REPLAY_INVALID);
    program_location(program, WORKER_ATOMIC)->kind = LOCATION_PLAIN;
    assert_int_equal(run(), REPLAY_VIOLATION);
}

static void a_join_deadlocks_only_without_a_match(void **state G_GNUC_UNUSED) {
    Term ids[] = {term_integer(1), term_integer(2)};
    add((Step){.kind = STEP_CREATE,
               .from = 0,
               .to = 1,
               .started = 1,
               .thread_id = ids,
               .thread_id_length = 1});
    add((Step){.kind = STEP_JOIN, .from = 1, .to = 2, .thread_id = ids, .thread_id_length = 1});
    add((Step){.from = WORKER_ENTRY, .to = WORKER_END});
    move(THREAD_MAIN, 0);
    move(child(0, 0), 2);
    assert_int_equal(run(), REPLAY_INVALID);
    program_step(program, 1)->thread_id = &ids[1];
    assert_int_equal(run(), REPLAY_VIOLATION);
    program_location(program, WORKER_END)->kind = LOCATION_STOPPED;
    assert_int_equal(run(), REPLAY_INVALID);
}

static Term with_role(Term initial, VariableRole role, int32_t object) {
    Term term = shared(initial);
    program_variable(program, term->symbol.variable)->role = role;
    program_variable(program, term->symbol.variable)->object = object;
    return term;
}

static void a_block_is_lost_with_its_last_pointer(void **state G_GNUC_UNUSED) {
    Term none = term_filled(term_integer(0));
    Term first = term_integer(FIRST_FRESH);
    Term second = term_integer(FIRST_FRESH + 1);
    Term one = term_integer(1);
    Term root = with_role(first, ROLE_POINTER, OBJECT_NONE);
    with_role(term_store(term_store(none, first, second), second, first), ROLE_POINTER,
              OBJECT_INDEXED);
    with_role(term_store(term_store(none, first, one), second, one), ROLE_LIVE_BLOCK,
              OBJECT_INDEXED);
    Assignment overwrite = {root->symbol.variable, second};
    add((Step){.kind = STEP_FAIL,
               .violated = PROPERTY_VALID_MEMTRACK,
               .assignment_count = 1,
               .assignments = &overwrite});
    move(THREAD_MAIN, 0);
    assert_int_equal(run(), REPLAY_INVALID);
    overwrite.value = term_integer(0);
    program_step(program, 0)->assignments = &overwrite;
    assert_int_equal(run(), REPLAY_VIOLATION);
}

static void many_threads_fill_a_large_array(void **state G_GNUC_UNUSED) {
    enum { THREADS = 30000, CELLS = 100000 };
    Term initial = term_filled(term_integer(0));
    for (int i = 0; i < CELLS; i++) {
        initial = term_store(initial, term_integer(-1 - i), term_integer(7));
    }
    Term cells = shared(initial);
    Term copy = shared(term_filled(term_integer(0)));
    Term count = shared(term_integer(0));
    add((Step){.kind = STEP_CREATE, .started = 1});
    add_failure(
        0, term_and(term_equal(term_select(cells, term_integer(THREADS)), term_integer(THREADS)),
                    term_equal(term_select(copy, term_integer(THREADS)), term_integer(0))));
    Assignment both[] = {{count->symbol.variable, term_add(count, term_integer(1))},
                         {copy->symbol.variable, cells}};
    add((Step){
        .from = WORKER_ENTRY, .to = WORKER_ENTRY + 1, .assignments = both, .assignment_count = 2});
    add_assignment(WORKER_ENTRY + 1, WORKER_END, cells, term_store(cells, count, count));
    for (uint32_t i = 0; i < THREADS; i++) {
        move(THREAD_MAIN, 0);
        move(child(0, i), 2);
        move(child(0, i), 3);
    }
    move(THREAD_MAIN, 1);
    assert_int_equal(run(), REPLAY_VIOLATION);
    assert_false(program_routine(program, 1)->is_single);
}

static void shortening_drops_idle_threads_and_rounds(void **state G_GNUC_UNUSED) {
    Term flag = shared(term_false());
    add((Step){.kind = STEP_CREATE, .started = 1});
    add_failure(0, flag);
    add((Step){.from = WORKER_ENTRY, .to = WORKER_ENTRY});
    add_assignment(WORKER_ENTRY, WORKER_END, flag, term_true());
    for (uint32_t i = 0; i < 5; i++) {
        move(THREAD_MAIN, 0);
        move(child(0, 0), 2);
        move(child(0, i), 2);
    }
    move(child(0, 0), 3);
    move(THREAD_MAIN, 1);
    assert_int_equal(run(), REPLAY_VIOLATION);
    schedule_shorten(program, schedule);
    assert_int_equal(run(), REPLAY_VIOLATION);
    assert_int_equal(schedule->moves->len, 3);
}

static void sealing_finds_loops_and_live_locals(void **state G_GNUC_UNUSED) {
    Term local = variable((Variable){.kind = VARIABLE_LOCAL, .high = 1});
    add_assignment(0, 1, local, term_integer(1));
    add((Step){.from = 1, .to = 2, .guard = term_equal(local, term_integer(1))});
    add((Step){.from = 2, .to = 1});
    add((Step){.kind = STEP_CREATE, .from = 2, .to = 3, .started = 1});
    program_seal(program);
    assert_true(program_location(program, 1)->is_loop_head &&
                program_location(program, 2)->is_in_loop);
    assert_false(program_location(program, 2)->is_loop_head ||
                 program_location(program, 3)->is_in_loop);
    assert_true(program_routine(program, 1)->is_single);
    Liveness *liveness = liveness_new(program);
    for (LocationId id = 0; id <= WORKER_END; id++) {
        assert_int_equal(liveness_has(liveness, id, local->symbol.variable), id == 1 || id == 2);
    }
    liveness_free(liveness);
    add_failure(WORKER_ENTRY, term_equal(local, term_integer(0)));
    assert_string_equal(program_fault(program),
                        "step 4: it reads a variable that its routine does not have");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, finish)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(bound_values_must_be_in_range),
        TEST(fresh_numbers_are_distinct),
        TEST(guesses_and_undefined_steps_bar_false),
        TEST(only_the_low_bits_of_a_huge_product_are_known),
        TEST(an_atomic_location_hides_other_threads_failures),
        TEST(a_join_deadlocks_only_without_a_match),
        TEST(a_block_is_lost_with_its_last_pointer),
        TEST(many_threads_fill_a_large_array),
        TEST(shortening_drops_idle_threads_and_rounds),
        TEST(sealing_finds_loops_and_live_locals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
