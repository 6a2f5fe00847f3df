/* Round trips through the codecs. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/message/codec.h"
#include "shared/message/digest.h"
#include "shared/message/term_json.h"
#include "shared/run/replay.h"
#include "tests/support/generator.h"
#include "tests/support/oracle.h"

enum { PROGRAM_COUNT = 20 };

static char *dump_text(const Program *program) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    program_dump(program, file);
    assert_int_equal(fclose(file), 0);
    return text;
}

static void programs_come_back_the_same(void **state G_GNUC_UNUSED) {
    for (uint32_t seed = 0; seed < PROGRAM_COUNT; seed++) {
        g_autoptr(Program) program = generate_program(seed);
        g_autoptr(GBytes) bytes = program_encode(program);
        g_autoptr(Program) copy = program_decode(bytes, NULL);
        g_autofree char *before = dump_text(program);
        g_autofree char *after = dump_text(copy);
        assert_string_equal(before, after);
    }
}

static void notes_and_object_names_come_back(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = generate_program(0);
    Note note = {{"a file", 3, 4}, term_true(), "x[]", NULL, term_integer(NUMBER_MIN), NULL, true};
    program_step(program, 0)->notes = &note;
    program_step(program, 0)->note_count = 1;
    g_ptr_array_add(program->object_names, NULL);
    g_ptr_array_add(program->object_names, "x");
    g_autoptr(GBytes) bytes = program_encode(program);
    g_autoptr(Program) copy = program_decode(bytes, NULL);
    const Note *read = program_step(copy, 0)->notes;
    assert_string_equal(read->position.file, "a file");
    assert_true(read->position.column == 4 && read->value == note.value && read->index == NULL);
    assert_string_equal(g_ptr_array_index(copy->object_names, 1), "x");
}

static void the_digest_covers_meaning_only(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = generate_program(1);
    g_autofree char *original = program_digest(program);
    program_step(program, 0)->position = (Position){"elsewhere", 99, 1};
    g_autofree char *moved = program_digest(program);
    program_step(program, 0)->guard = term_not(program_step(program, 0)->guard);
    g_autofree char *changed = program_digest(program);
    assert_string_equal(original, moved);
    assert_string_not_equal(original, changed);
}

static void schedules_come_back(void **state G_GNUC_UNUSED) {
    for (uint32_t seed = 0; seed < PROGRAM_COUNT; seed++) {
        g_autoptr(Program) program = generate_program(seed);
        g_autoptr(OracleAnswer) answer = oracle_decide(program, GENERATED_STATES);
        if (answer->violated != 0) {
            g_autoptr(GBytes) bytes = schedule_encode(answer->counterexample);
            g_autoptr(Schedule) copy = schedule_decode(bytes, NULL);
            assert_int_equal(replay(program, copy, NULL, NULL).status, REPLAY_VIOLATION);
        }
    }
}

static ThreadName grandchild(void) {
    return thread_name((ThreadOrigin){thread_name((ThreadOrigin){THREAD_MAIN, 3, 1}), 7, 0});
}

static void triples_are_checked_against_their_program(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = generate_program(2);
    Term local = program_instantiate(program, program_term(program, program->variables->len - 1),
                                     grandchild());
    Triple triple = {term_less(local, term_integer(2)), grandchild(), 1, term_false()};
    g_autoptr(GBytes) bytes = triple_encode(&triple);
    Triple read;
    assert_true(triple_decode(program, bytes, &read));
    assert_true(read.before == triple.before && read.thread == triple.thread && read.step == 1);
    triple.after = term_variable((Symbol){.variable = program->variables->len}, SORT_BOOLEAN);
    g_autoptr(GBytes) foreign = triple_encode(&triple);
    assert_false(triple_decode(program, foreign, &read));
}

static void an_expense_is_never_taken_for_a_triple(void **state G_GNUC_UNUSED) {
    Expense expense = {UINT32_MAX, 2, 3, INT32_MIN};
    g_autoptr(GBytes) bytes = expense_encode(&expense);
    Expense read;
    assert_true(expense_decode(bytes, &read));
    assert_memory_equal(&read, &expense, sizeof expense);
    for (size_t size = 0; size < g_bytes_get_size(bytes); size++) {
        g_autoptr(GBytes) cut = g_bytes_new_from_bytes(bytes, 0, size);
        assert_false(expense_decode(cut, &read));
    }
    Triple triple = {term_true(), THREAD_MAIN, 1, term_false()};
    g_autoptr(GBytes) other = triple_encode(&triple);
    assert_false(expense_decode(other, &read));
    assert_false(triple_decode(NULL, bytes, &triple));
}

static void json_of_any_shape_is_read_safely(void **state G_GNUC_UNUSED) {
    static const char *const texts[] = {
        "{}",    "[]",    "[1]",    "[1, 0, 0]",           "[-1]",
        "[1.5]", "[[0]]", "[0, 0]", "[1, 1, 12, 1, 1, 1]", "[4000000000]"};
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        json_t *json = json_loads(texts[i], 0, NULL);
        assert_non_null(terms_from_json(json, NULL, terms));
        json_decref(json);
    }
    assert_non_null(terms_from_json(NULL, NULL, terms));
    assert_int_equal(terms->len, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_come_back_the_same),
        cmocka_unit_test(notes_and_object_names_come_back),
        cmocka_unit_test(the_digest_covers_meaning_only),
        cmocka_unit_test(schedules_come_back),
        cmocka_unit_test(triples_are_checked_against_their_program),
        cmocka_unit_test(an_expense_is_never_taken_for_a_triple),
        cmocka_unit_test(json_of_any_shape_is_read_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
