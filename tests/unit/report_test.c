/* Explanations and witnesses, for counterexamples that a search finds in small programs. */
#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/strategy.h"
#include "shared/frontend/task.h"
#include "shared/report/explain.h"
#include "shared/report/witness.h"
#include "shared/run/shorten.h"
#include "tests/support/many_names.h"

static const char RACE[] = "#include <pthread.h>\n"
                           "int __VERIFIER_nondet_int(void);\n"
                           "pthread_mutex_t lock;\n"
                           "int cells[2];\n"
                           "void *worker(void *unused) {\n"
                           "    pthread_mutex_lock(&lock);\n"
                           "    cells[1] = 5;\n"
                           "    return 0;\n"
                           "}\n"
                           "int main(void) {\n"
                           "    pthread_t thread;\n"
                           "    int choice = __VERIFIER_nondet_int();\n"
                           "    pthread_create(&thread, 0, worker, 0);\n"
                           "    return choice == 42 ? cells[1] : 0;\n"
                           "}\n";

static const char DEADLOCK[] = "#include <pthread.h>\n"
                               "pthread_mutex_t a, b;\n"
                               "void *both(void *first) {\n"
                               "    pthread_mutex_lock(first);\n"
                               "    pthread_mutex_lock(first == &a ? &b : &a);\n"
                               "    pthread_mutex_unlock(&a);\n"
                               "    pthread_mutex_unlock(&b);\n"
                               "    return 0;\n"
                               "}\n"
                               "int main(void) {\n"
                               "    pthread_t left, right;\n"
                               "    pthread_create(&left, 0, both, &a);\n"
                               "    pthread_create(&right, 0, both, &b);\n"
                               "    pthread_join(left, 0);\n"
                               "}\n";

static const char RING[] =
    "#include <pthread.h>\n"
    "#include <stdlib.h>\n"
    "pthread_mutex_t *forks[3];\n"
    "void *eat(void *seat) {\n"
    "    pthread_mutex_lock(forks[(long)seat]);\n"
    "    pthread_mutex_lock(forks[((long)seat + 1) % 3]);\n"
    "    pthread_mutex_unlock(forks[((long)seat + 1) % 3]);\n"
    "    pthread_mutex_unlock(forks[(long)seat]);\n"
    "    return 0;\n"
    "}\n"
    "int main(void) {\n"
    "    pthread_t thread;\n"
    "    for (int i = 0; i < 3; i++) forks[i] = calloc(1, sizeof **forks);\n"
    "    for (long i = 0; i < 3; i++) pthread_create(&thread, 0, eat, (void *)i);\n"
    "    pthread_join(thread, 0);\n"
    "}\n";

static const char MANY_THREADS[] = "#include <assert.h>\n"
                                   "#include <pthread.h>\n"
                                   "void *idle(void *unused) { return 0; }\n"
                                   "int main(void) {\n"
                                   "    pthread_t thread;\n"
                                   "    int count = 0;\n"
                                   "    for (; count < 10000; count++)\n"
                                   "        pthread_create(&thread, 0, idle, 0);\n"
                                   "    assert(count < 10000); /* \x1b[2J \xff */\n"
                                   "}\n";

static const char BOOGIE[] = "var start: int;\n"
                             "procedure ULTIMATE.start() {\n"
                             "  var seen: [int]bool;\n"
                             "  seen[start + 1] := start > 0;\n"
                             "  assert start != 7 || !seen[8];\n"
                             "}\n";

typedef struct {
    char *folder, *path;
    Task *task;
    Program *program;
    Schedule *schedule;
} Case;

static void ignore_triple(Port *port G_GNUC_UNUSED, const Triple *triple G_GNUC_UNUSED) {}
static void receive_nothing(Port *port G_GNUC_UNUSED, GArray *triples G_GNUC_UNUSED) {}
static void ignore_yield(Port *port G_GNUC_UNUSED) {}
static void ignore_reason(Port *port G_GNUC_UNUSED, const char *reason G_GNUC_UNUSED) {}
static void ignore_count(Port *port G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                         uint64_t amount G_GNUC_UNUSED) {}

static Case refute(const char *name, const char *source) {
    Case refuted = {.folder = g_dir_make_tmp(NULL, NULL), .task = task_new()};
    refuted.path = g_build_filename(refuted.folder, name, NULL);
    assert_true(g_file_set_contents(refuted.path, source, -1, NULL));
    g_ptr_array_add(refuted.task->files, g_strdup(refuted.path));
    refuted.task->properties = PROPERTIES_DEFAULT;
    refuted.program = translate(refuted.task, NULL);
    assert_non_null(refuted.program);
    Strategy strategy;
    assert_true(strategy_parse("engine=explore", &strategy, NULL));
    Port port = {.send = ignore_triple,
                 .receive = receive_nothing,
                 .count = ignore_count,
                 .yield = ignore_yield,
                 .bar_true = ignore_reason};
    refuted.schedule = strategy.engine->search(refuted.program, &strategy, &port).counterexample;
    assert_non_null(refuted.schedule);
    schedule_shorten(refuted.program, refuted.schedule);
    return refuted;
}

static void case_clear(Case *refuted) {
    g_remove(refuted->path);
    g_rmdir(refuted->folder);
    g_free(refuted->path);
    g_free(refuted->folder);
    task_free(refuted->task);
    program_free(refuted->program);
    schedule_free(refuted->schedule);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Case, case_clear)

static void expect_match(const char *text, const char *pattern) {
    if (!g_regex_match_simple(pattern, text, 0, 0)) {
        fail_msg("no match for %s in:\n%s", pattern, text);
    }
}

static void a_race_names_accesses_and_locks(void **state G_GNUC_UNUSED) {
    g_auto(Case) race = refute("race.c", RACE);
    g_autofree char *text = explain_counterexample(race.program, race.schedule);
    expect_match(text, "^.*race.c:(7|14):\\d+: error: data race on cells\\[1]\n");
    expect_match(text,
                 "race.c:7:\\d+: note: thread 1 \\(worker\\) writes cells\\[1], holding lock");
    expect_match(text, "race.c:14:\\d+: note: main reads cells\\[1], holding no lock");
    expect_match(text, "12  int choice = __VERIFIER_nondet_int\\(\\); +choice = 42\n");
}

static void a_deadlock_says_who_waits_for_whom(void **state G_GNUC_UNUSED) {
    g_auto(Case) deadlock = refute("deadlock.c", DEADLOCK);
    g_autofree char *text = explain_counterexample(deadlock.program, deadlock.schedule);
    expect_match(text, "^.*deadlock.c:5:5: error: deadlock");
    expect_match(text,
                 "thread 1 \\(both\\) waits for a mutex \\(b\\), held by thread 2 \\(both\\)\n");
    expect_match(text,
                 "thread 2 \\(both\\) waits for a mutex \\(a\\), held by thread 1 \\(both\\)\n");
    expect_match(text, "deadlock.c:14:5: note: main waits to join thread 1 ");
}

static void holders_of_locks_on_the_heap_are_found(void **state G_GNUC_UNUSED) {
    g_auto(Case) ring = refute("ring.c", RING);
    g_autofree char *text = explain_counterexample(ring.program, ring.schedule);
    expect_match(text, "thread 1 .* waits for a mutex.*, held by thread 2 ");
    expect_match(text, "thread 2 .* waits for a mutex.*, held by thread 3 ");
    expect_match(text, "thread 3 .* waits for a mutex.*, held by thread 1 ");
}

static void long_runs_are_folded(void **state G_GNUC_UNUSED) {
    g_auto(Case) many = refute("many.c", MANY_THREADS);
    g_autofree char *text = explain_counterexample(many.program, many.schedule);
    expect_match(text, "lines 999\\d more times\n");
    expect_match(text, "starts thread 10000 \\(idle\\)");
    assert_in_range(strlen(text), 1, 2000);
    assert_true(g_utf8_validate(text, -1, NULL));
    assert_null(strchr(text, '\x1b'));
}

static void arbitrary_starts_are_shown(void **state G_GNUC_UNUSED) {
    g_auto(Case) boogie = refute("start.bpl", BOOGIE);
    g_autofree char *text = explain_counterexample(boogie.program, boogie.schedule);
    expect_match(text, "^.*start.bpl:5:3: error: the assertion fails");
    expect_match(text, "Not initialised: .*start = 7");
    expect_match(text, "seen\\[8] = true");
    g_autoptr(GError) error = NULL;
    assert_false(witness_write("unused", boogie.task, boogie.program, boogie.schedule, &error));
    expect_match(error->message, "C programs only");
}

static char *witness_text(const Case *refuted, const char *name) {
    g_autofree char *path = g_build_filename(refuted->folder, name, NULL);
    char *text = NULL;
    assert_true(witness_write(path, refuted->task, refuted->program, refuted->schedule, NULL));
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_remove(path);
    return text;
}

static void witnesses_hold_threads_and_inputs(void **state G_GNUC_UNUSED) {
    g_auto(Case) race = refute("<b> & \"c\".c", RACE);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, RACE, -1);
    g_autofree char *graph = witness_text(&race, "witness.graphml");
    expect_match(graph, hash);
    expect_match(graph, "&lt;b&gt; &amp; &quot;c&quot;.c</data>");
    expect_match(graph, "\"startline\">12</data>\\s*<data key=\"assumption\">choice == 42;<");
    expect_match(graph, "\"startline\">13</data>\\s*<data key=\"createThread\">1<");
    expect_match(graph, "\"threadId\">1</data>\\s*<data key=\"enterFunction\">worker<");
    g_autofree char *sequence = witness_text(&race, "witness.YML");
    expect_match(sequence, hash);
    expect_match(sequence, "result == 42\"(.*\n){4}\\s*line: 12\\s*column: 40\n");
    expect_match(sequence, "\"function_enter\"(.*\n){5}\\s*line: 13\\s*column: 41\n");
    expect_match(sequence, "\"target\"(.*\n){7}\\s*type: \"target\"");
}

static void a_proof_says_what_it_covers(void **state G_GNUC_UNUSED) {
    g_autoptr(Task) task = task_new();
    g_autoptr(Program) program = program_new(PROPERTY_NO_OVERFLOW | PROPERTY_NO_DEADLOCK);
    g_ptr_array_add(task->files, g_strdup("a.c"));
    g_autofree char *text = explain_proof(task, program);
    expect_match(text, "^Proved .*: no signed overflow, no deadlock\\. Assumed: .*plain accesses");
    assert_null(strstr(text, "atomics"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_race_names_accesses_and_locks),
        cmocka_unit_test(a_deadlock_says_who_waits_for_whom),
        cmocka_unit_test(holders_of_locks_on_the_heap_are_found),
        cmocka_unit_test(long_runs_are_folded),
        cmocka_unit_test(arbitrary_starts_are_shown),
        cmocka_unit_test(witnesses_hold_threads_and_inputs),
        cmocka_unit_test(a_proof_says_what_it_covers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
