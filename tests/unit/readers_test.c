/* The readers of Boogie, .prp files and task definitions, on bad input and other encodings. */
#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/frontend/task.h"

enum { DEEP = 100000 };

static const char BOOGIE[] = "var x: int; /* a comment\n of two lines */\n"
                             "procedure ULTIMATE.start() modifies x; {\n"
                             "  x := x + 1; // one more\n"
                             "  assert x > 0;\n"
                             "}\n";

static const char PROPERTIES[] = "CHECK( init(main()), LTL(G valid-free) )\n"
                                 "CHECK( init(main()), LTL(G ! call(reach_error())) )\n";

static const char DEFINITION[] = "format_version: '2.0'\n"
                                 "input_files: ['in put.yml']\n"
                                 "properties:\n"
                                 "  - property_file: a.prp\n"
                                 "    expected_verdict: false\n"
                                 "    subproperty: valid-free\n"
                                 "options: {language: C, data_model: ILP32}\n";

/* Returns a summary of what it read, or NULL with `error` set. */
typedef char *(*Reader)(const char *path, GError **error);

static char *read_boogie(const char *path, GError **error) {
    g_autoptr(Task) task = task_new();
    task->properties = PROPERTY_UNREACH_CALL;
    g_ptr_array_add(task->files, g_strdup(path));
    g_autoptr(Program) program = translate_boogie(task, error);
    if (program == NULL) {
        return NULL;
    }
    Position last = program_step(program, program->steps->len - 1)->position;
    return g_strdup_printf("%u steps, to line %u", program->steps->len, last.line);
}

static char *read_properties(const char *path, GError **error) {
    g_autoptr(Task) task = task_new();
    return task_add_property(task, path, error) ? g_strdup_printf("%u", task->properties) : NULL;
}

static char *read_definition(const char *path, GError **error) {
    g_autoptr(Task) task = task_new();
    g_autoptr(GArray) listed = task_load_definition(task, path, error);
    return listed ? g_strdup_printf("%u %u %d", task->files->len, listed->len, task->data_model)
                  : NULL;
}

typedef struct {
    const char *name, *text;
    Reader read;
} Format;

static const Format FORMATS[] = {{"in put.bpl", BOOGIE, read_boogie},
                                 {"in put.prp", PROPERTIES, read_properties},
                                 {"in put.yml", DEFINITION, read_definition}};

static char *folder;

/* The summary, or else the error without its file's name, and so starting with a colon. */
static char *outcome_of(const Format *format, const char *bytes, gssize size) {
    g_autofree char *path = g_build_filename(folder, format->name, NULL);
    g_autoptr(GError) error = NULL;
    assert_true(g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    char *summary = format->read(path, &error);
    g_remove(path);
    assert_true((summary == NULL) == (error != NULL));
    if (error != NULL) {
        assert_true(g_str_has_prefix(error->message, path));
        return g_strdup(error->message + strlen(path));
    }
    return summary;
}

static void encodings_do_not_matter(void **state G_GNUC_UNUSED) {
    for (const Format *format = FORMATS; format < FORMATS + G_N_ELEMENTS(FORMATS); format++) {
        g_autofree char *plain = outcome_of(format, format->text, -1);
        assert_true(g_ascii_isdigit(plain[0]));
        g_autoptr(GString) windows = g_string_new(format->text);
        g_string_replace(windows, "\n", "\r\n", 0);
        g_string_prepend(windows, "\xEF\xBB\xBF");
        g_autofree char *with_mark = outcome_of(format, windows->str, -1);
        assert_string_equal(with_mark, plain);
        g_autofree char *old_mac = g_strdelimit(g_strdup(format->text), "\n", '\r');
        g_autofree char *from_old_mac = outcome_of(format, old_mac, -1);
        assert_string_equal(from_old_mac, plain);
        gsize size = 0;
        g_autofree char *wide = g_convert(windows->str, -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);
        g_autofree char *from_wide = outcome_of(format, wide, (gssize)size);
        assert_string_equal(from_wide, plain);
    }
}

static void expect_refusal(const Format *format, const char *text, const char *expected) {
    g_autofree char *outcome = outcome_of(format, text, -1);
    if (outcome[0] != ':' || strstr(outcome, expected) == NULL) {
        fail_msg("expected '%s', got '%s'", expected, outcome);
    }
}

static void errors_name_place_and_cause(void **state G_GNUC_UNUSED) {
    expect_refusal(&FORMATS[0], "var x: int;\nvar y int;", ":2:7: syntax error");
    expect_refusal(&FORMATS[0], "axiom\n  z > 0;", ":2:3: unknown name 'z'");
    expect_refusal(&FORMATS[0], "procedure p() {\n goto l; }", ":2:7: unknown label 'l'");
    expect_refusal(&FORMATS[0], "\n /* open", ":2:2: this comment does not end");
    expect_refusal(&FORMATS[0], "", "no procedure ULTIMATE.start");
    expect_refusal(&FORMATS[1], "\nCHECK( init(main()), LTL(G valid-free )", ":2: expected a");
    expect_refusal(&FORMATS[2], "input_files: missing.c", ":1:14: no such input file");
    expect_refusal(&FORMATS[2], "options:\n data_model: LP32", ":2:14: data_model must be");
}

static void expect_too_deep(const Format *format, const char *start, const char *repeated,
                            unsigned count, const char *end) {
    g_autoptr(GString) text = g_string_new(start);
    for (unsigned i = 0; i < count; i++) {
        g_string_append(text, repeated);
    }
    expect_refusal(format, g_string_append(text, end)->str, "nested");
}

static void deep_nesting_is_refused(void **state G_GNUC_UNUSED) {
    expect_too_deep(&FORMATS[0], "axiom ", "(", DEEP, "");
    expect_too_deep(&FORMATS[0], "axiom 0 < 1", " + 1", DEEP, ";");
    expect_too_deep(&FORMATS[0], "var m: ", "[int]", DEEP, "int;");
    expect_too_deep(&FORMATS[0], "procedure p() {", "atomic {", DEEP, "");
    expect_too_deep(&FORMATS[0], "function {:smtdefined \"", "(- ", DEEP, "\"} f(): int;");
    expect_too_deep(&FORMATS[2], "input_files: ", "[", DEEP / 2, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodings_do_not_matter),
        cmocka_unit_test(errors_name_place_and_cause),
        cmocka_unit_test(deep_nesting_is_refused),
    };
    folder = g_dir_make_tmp(NULL, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    g_rmdir(folder);
    g_free(folder);
    return failures;
}
