/* The shape of simplified programs. That they mean the same is for simplify_random_test. */
#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/frontend/task.h"
#include "shared/simplify/simplify.h"
#include "tests/support/many_names.h"

/* Starts two threads of `worker`, and waits for them. */
#define TWO_WORKERS "fork 1 worker(); fork 2 worker(); join 1; join 2;"

static Program *simplified(const char *boogie, PropertySet properties) {
    g_autofree char *path = NULL;
    assert_true(g_close(g_file_open_tmp("facet-XXXXXX.bpl", &path, NULL), NULL));
    assert_true(g_file_set_contents(path, boogie, -1, NULL));
    g_autoptr(Task) task = task_new();
    g_ptr_array_add(task->files, g_strdup(path));
    task->properties = properties;
    g_autoptr(GError) error = NULL;
    Program *raw = translate_boogie(task, &error);
    assert_int_equal(g_remove(path), 0);
    if (raw == NULL) {
        fail_msg("%s", error->message);
    }
    return program_simplify(raw);
}

static unsigned count_moves(const Program *program, RoutineId routine) {
    unsigned count = 0;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        count += !step_is_probe(step) && program_location(program, step->from)->routine == routine;
    }
    return count;
}

static bool has_loop(const Program *program) {
    bool has = false;
    for (LocationId id = 0; id < program->locations->len; id++) {
        has |= program_location(program, id)->is_in_loop;
    }
    return has;
}

static bool has_variable(const Program *program, const char *name) {
    bool has = false;
    for (VariableId id = 0; id < program->variables->len; id++) {
        has |= g_strcmp0(program_variable(program, id)->name, name) == 0;
    }
    return has;
}

static void branches_in_a_section_do_not_multiply(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) text =
        g_string_new("var x, y: int; procedure worker() modifies x, y; { atomic {");
    for (int i = 0; i < 60; i++) {
        g_string_append_printf(text, "if (x > y + %d) { y := y + x; } else { x := x - y; }", i);
    }
    g_string_append(text, "} } procedure ULTIMATE.start() modifies x, y; {" TWO_WORKERS
                          "assert x != y; }");
    g_autoptr(Program) program = simplified(text->str, PROPERTY_UNREACH_CALL);
    assert_in_range(count_moves(program, 1), 1, 3);
    for (LocationId id = 0; id < program->locations->len; id++) {
        assert_int_not_equal(program_location(program, id)->kind, LOCATION_ATOMIC);
    }
}

static void a_critical_section_is_one_step_with_all_its_lines(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = simplified(
        "var x: int; var lock: bool; procedure worker() modifies x, lock; { var t: int;\n"
        "  atomic { assume !lock; lock := true; }\n"
        "  t := x;\n"
        "  x := t + 1;\n"
        "  lock := false; }\n"
        "procedure ULTIMATE.start() modifies x, lock; { lock := false;" TWO_WORKERS
        "assert x > 0; }",
        PROPERTY_UNREACH_CALL);
    assert_int_equal(count_moves(program, 1), 1);
    assert_false(has_variable(program, "lock"));
    const Step *step = program_step(program, program->steps->len - 1);
    unsigned lines = 0;
    for (uint32_t i = 0; i < step->note_count; i++) {
        lines |= 1U << step->notes[i].position.line;
    }
    assert_int_equal(lines, (1U << 2U) | (1U << 3U) | (1U << 4U) | (1U << 5U));
}

static void unprotected_accesses_stay_apart(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = simplified(
        "var x: int; procedure worker() modifies x; { var t: int; t := x; t := t + 1; x := t; }"
        "procedure ULTIMATE.start() modifies x; {" TWO_WORKERS "assert x > 0; }",
        PROPERTY_UNREACH_CALL);
    assert_int_equal(count_moves(program, 1), 2);
}

static void threads_from_a_short_loop_become_single(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = simplified(
        "var a: [int]int; procedure worker(i: int) modifies a; { a[i] := a[i + 1]; }"
        "procedure ULTIMATE.start() modifies a; { var i: int;"
        "  i := 0; while (i < 3) { fork i worker(i); i := i + 1; } assert a[0] != a[3]; }",
        PROPERTY_UNREACH_CALL);
    assert_false(has_loop(program));
    assert_int_equal(program->routines->len, 4);
    assert_true(has_variable(program, "a[2]"));
    assert_false(has_variable(program, "a"));
}

static void ranges_refute_probes(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = simplified(
        "var x: int; procedure worker() modifies x; {"
        "  while (*) { atomic { if (x < 10) { x := x + 1; } else { x := 0; } } assert x <= 10; } }"
        "procedure ULTIMATE.start() modifies x; { x := 0;" TWO_WORKERS "}",
        PROPERTY_UNREACH_CALL);
    assert_false(program_can_fail(program));
}

static void loops_stay_if_infinite_runs_matter(void **state G_GNUC_UNUSED) {
    static const char spin[] = "procedure ULTIMATE.start() { while (true) { } }";
    g_autoptr(Program) for_liveness = simplified(spin, PROPERTY_TERMINATION);
    g_autoptr(Program) for_safety = simplified(spin, PROPERTY_UNREACH_CALL);
    assert_true(has_loop(for_liveness));
    assert_false(has_loop(for_safety));
}

static void a_test_of_itself_bounds_a_variable(void **state G_GNUC_UNUSED) {
    for (int bound = 9; bound <= 10; bound++) {
        g_autofree char *text =
            g_strdup_printf("var x: int; procedure worker() modifies x; { while (*) {"
                            "  x := if x < 10 then x + 1 else x; assert x <= %d; } }"
                            "procedure ULTIMATE.start() modifies x; { x := 0;" TWO_WORKERS "}",
                            bound);
        g_autoptr(Program) program = simplified(text, PROPERTY_UNREACH_CALL);
        assert_int_equal(program_can_fail(program), bound < 10);
    }
}

static void a_switch_with_all_cases_has_no_default(void **state G_GNUC_UNUSED) {
    for (int last = 18; last <= 19; last++) {
        g_autoptr(GString) text =
            g_string_new("procedure ULTIMATE.start() { var x, y: int; x := y mod 20; assert false");
        for (int i = 0; i <= last; i++) {
            g_string_append_printf(text, " || x == %d", i);
        }
        g_string_append(text, "; }");
        g_autoptr(Program) program = simplified(text->str, PROPERTY_UNREACH_CALL);
        assert_int_equal(program_can_fail(program), last < 19);
    }
}

static void a_join_tells_what_its_thread_has_done(void **state G_GNUC_UNUSED) {
    for (int joined = 1; joined <= 2; joined++) {
        g_autofree char *text = g_strdup_printf(
            "var x, y: int; procedure set_x() modifies x; { x := 1; }"
            "procedure set_y() modifies y; { y := 1; } procedure ULTIMATE.start() modifies x, y; {"
            "x := 0; y := 0; fork 1 set_x(); fork 2 set_y(); join %d; assert x == 1; }",
            joined);
        g_autoptr(Program) program = simplified(text, PROPERTY_UNREACH_CALL);
        assert_int_equal(program_can_fail(program), joined == 2);
    }
}

static void a_routine_may_start_again_after_its_join(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program =
        simplified("var x: int; procedure worker() modifies x; { x := x + 1; }"
                   "procedure ULTIMATE.start() modifies x; { x := 0; fork 1 worker(); join 1; fork "
                   "2 worker(); join 2; assert x == 1; }",
                   PROPERTY_UNREACH_CALL);
    assert_true(program_can_fail(program));
}

/* `format` for each number below `count`, with that number in place of every '#'. */
static void append_copies(GString *text, const char *format, int count) {
    g_auto(GStrv) parts = g_strsplit(format, "#", -1);
    for (int i = 0; i < count; i++) {
        g_autofree char *copy = g_strjoinv(number_text(i).text, parts);
        g_string_append(text, copy);
    }
}

/* Two workers do `work` for each of `count` variables x#, which start as 0, and locks held#. */
static Program *simplified_copies(const char *work, int count) {
    g_autoptr(GString) modifies = g_string_new(NULL);
    append_copies(modifies, "modifies x#, held#;", count);
    g_autoptr(GString) text = g_string_new(NULL);
    append_copies(text, "var x#: int; var held#: bool;", count);
    g_string_append_printf(text, "procedure worker() %s { var t: int;", modifies->str);
    append_copies(text, work, count);
    g_string_append_printf(text, "} procedure ULTIMATE.start() %s {", modifies->str);
    append_copies(text, "x# := 0; held# := false;", count);
    g_string_append(text, TWO_WORKERS "}");
    return simplified(text->str, PROPERTY_UNREACH_CALL);
}

static void every_one_of_many_locks_counts(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = simplified_copies("atomic { assume !held#; held# := true; } x# := "
                                                   "1; assert x# == 1; x# := 0; held# := false;",
                                                   1000);
    assert_false(program_can_fail(program));
}

static void starts_that_are_overwritten_do_not_count(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = simplified_copies("x# := x# + 1; assert x# >= 0;", 3000);
    assert_false(program_can_fail(program));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(branches_in_a_section_do_not_multiply),
        cmocka_unit_test(a_critical_section_is_one_step_with_all_its_lines),
        cmocka_unit_test(unprotected_accesses_stay_apart),
        cmocka_unit_test(threads_from_a_short_loop_become_single),
        cmocka_unit_test(ranges_refute_probes),
        cmocka_unit_test(a_test_of_itself_bounds_a_variable),
        cmocka_unit_test(a_switch_with_all_cases_has_no_default),
        cmocka_unit_test(a_join_tells_what_its_thread_has_done),
        cmocka_unit_test(a_routine_may_start_again_after_its_join),
        cmocka_unit_test(every_one_of_many_locks_counts),
        cmocka_unit_test(starts_that_are_overwritten_do_not_count),
        cmocka_unit_test(loops_stay_if_infinite_runs_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
