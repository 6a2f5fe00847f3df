/* The reader of certificates, with each engine's checker behind it. */
#include "coordinator/certificate.h"
#include "portfolio/space.h"
#include "shared/frontend/task.h"
#include "shared/message/digest.h"
#include "tests/support/parsers.h"
#include "worker/search.h"

/* A program that the strategy proves, and one much like it that has an error. */
static const struct {
    const char *strategy, *property, *correct, *broken;
} CASES[] = {
    {"engine=refine", "unreach-call", "tests/programs/certificates/turns.bpl",
     "tests/programs/certificates/turns_broken.bpl"},
    {"engine=explore", "unreach-call", "tests/programs/certificates/turns.bpl",
     "tests/programs/certificates/turns_broken.bpl"},
    {"engine=modular", "unreach-call", "tests/programs/certificates/turns.bpl",
     "tests/programs/certificates/turns_broken.bpl"},
    {"engine=horn", "unreach-call", "tests/programs/certificates/turns.bpl",
     "tests/programs/certificates/turns_broken.bpl"},
    {"engine=bisim", "unreach-call", "tests/programs/certificates/turns.bpl",
     "tests/programs/certificates/turns_broken.bpl"},
    {"engine=termination", "termination", "tests/programs/certificates/countdown.bpl",
     "tests/programs/certificates/countdown_broken.bpl"},
    {"engine=graphs", "unreach-call", "examples/graphs/mutual_exclusion.dbp",
     "examples/graphs/mutual_exclusion_broken.dbp"},
    {"engine=graphs", "termination", "examples/graphs/treiber_stack.dbp",
     "examples/graphs/treiber_stack_broken.dbp"},
};

typedef struct {
    Program *program;
    char *digest;
} Subject;

static const Subject *subject_of(size_t index, bool is_broken) {
    static Subject subjects[G_N_ELEMENTS(CASES)][2];
    Subject *subject = &subjects[index][is_broken];
    if (subject->program == NULL) {
        g_autoptr(Task) task = task_new();
        g_assert_true(task_add_property(task, CASES[index].property, NULL));
        g_ptr_array_add(task->files,
                        g_strdup(is_broken ? CASES[index].broken : CASES[index].correct));
        subject->program = translate(task, NULL);
        subject->digest = program_digest(subject->program);
    }
    return subject;
}

static void add_certificate(GPtrArray *samples, size_t index) {
    const Subject *subject = subject_of(index, false);
    Strategy strategy;
    g_assert_true(strategy_parse(CASES[index].strategy, &strategy, NULL));
    g_autoptr(Counters) counters = counters_new();
    SearchSetting setting = {.counters = counters, .wants_proof = true, .wants_certificate = true};
    g_autoptr(json_t) outcome = search_run(subject->program, &strategy, &setting);
    g_assert_cmpint(json_get_integer(outcome, "verdict"), ==, VERDICT_TRUE);
    g_autoptr(json_t) proofs = json_pack("[O]", json_object_get(outcome, "proof"));
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    const char *path = scratch_file("sample.json", nothing);
    g_auto(Answers) answers = answers_new();
    g_autoptr(json_t) winner =
        json_pack("{ss sO}", "strategy", strategy_name(&strategy), "proofs", proofs);
    answers_record(&answers, json_pack("{ss ss}", "verdict", "TRUE", "digest", subject->digest),
                   winner);
    g_assert_true(certificate_file_write(path, &answers, NULL));
    samples_add_files(samples, path);
}

static void add_certificates(GPtrArray *samples) {
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        add_certificate(samples, i);
    }
}

static bool proves(const GString *text, const Subject *subject) {
    g_autoptr(GBytes) bytes = g_bytes_new(text->str, text->len);
    const char *path = scratch_file("input.json", bytes);
    g_autoptr(GError) error = NULL;
    CheckResult result = {0};
    bool is_read = certificate_file_check(path, 0, subject->program, &result, &error);
    return is_accepted(is_read, error, path) && result.objection == NULL;
}

/* No certificate may prove the broken program, even if it bears that one's digest. */
static bool read_certificate(GBytes *input) {
    g_autoptr(GString) text =
        g_string_new_len(g_bytes_get_data(input, NULL), (gssize)g_bytes_get_size(input));
    size_t index = 0;
    while (index + 1 < G_N_ELEMENTS(CASES) &&
           !strstr(text->str, subject_of(index, false)->digest)) {
        index++;
    }
    bool is_proof = proves(text, subject_of(index, false));
    g_string_replace(text, subject_of(index, false)->digest, subject_of(index, true)->digest, 1);
    g_assert_false(proves(text, subject_of(index, true)));
    return is_proof;
}

const Parser certificate_parser = {"certificate", add_certificates, read_certificate};
