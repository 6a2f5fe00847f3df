/* The shape of simplified programs. That they mean the same is for simplify_random_test. */
#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/frontend/task.h"
#include "shared/simplify/simplify.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(branches_in_a_section_do_not_multiply),
        cmocka_unit_test(a_critical_section_is_one_step_with_all_its_lines),
        cmocka_unit_test(unprotected_accesses_stay_apart),
        cmocka_unit_test(threads_from_a_short_loop_become_single),
        cmocka_unit_test(ranges_refute_probes),
        cmocka_unit_test(loops_stay_if_infinite_runs_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
