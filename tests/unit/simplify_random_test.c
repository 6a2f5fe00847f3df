/* The simplifier against the oracle: `simplify_random_test [FIRST COUNT]`.
 *
 * A draft has many probes that fail, and any one would hide the loss of another. So each probe gets
 * a tag in its position, and the tags of those that fail must be the same before and after. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/run/replay.h"
#include "shared/simplify/simplify.h"
#include "tests/support/draft.h"
#include "tests/support/generator.h"
#include "tests/support/oracle.h"

enum { MAX_STATES = 4 * GENERATED_STATES, MAX_TAGS = 1024 };

static uint32_t first_seed = 0;
static uint32_t seed_count = 150;

typedef struct {
    bool fails[MAX_TAGS];
} Failures;

static Failures failures_of(const Program *program, const OracleAnswer *answer) {
    Failures failures = {0};
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step->kind == STEP_FAIL && answer->hits[id] > 0) {
            failures.fails[step->position.column % MAX_TAGS] = true;
        }
    }
    return failures;
}

static void tag_probes(Program *program) {
    for (StepId id = 0; id < program->steps->len; id++) {
        program_step(program, id)->position.column = id;
    }
}

static const char *relaxation_fault(const Program *program, const OracleAnswer *answer) {
    g_autoptr(Program) relaxed = program_relax(program);
    g_autoptr(OracleAnswer) weaker = oracle_decide(relaxed, GENERATED_STATES);
    if (weaker->breaks_range) {
        return "relaxing breaks a range";
    }
    bool loses_error = weaker->is_complete && (answer->violated & ~weaker->violated) != 0;
    return loses_error ? "relaxing loses an error" : NULL;
}

static const char *fault_of(const Program *program, const OracleAnswer *before, Failures expected) {
    g_autoptr(OracleAnswer) after = oracle_decide(program, MAX_STATES);
    Failures found = failures_of(program, after);
    if (after->breaks_range) {
        return "a range is broken";
    }
    if (after->counterexample != NULL &&
        replay(program, after->counterexample, NULL, NULL).status != REPLAY_VIOLATION) {
        return "a counterexample does not replay";
    }
    if (after->is_complete &&
        (after->violated != before->violated || memcmp(&found, &expected, sizeof found) != 0)) {
        return "the errors differ";
    }
    return relaxation_fault(program, after);
}

typedef Program *(*Source)(uint32_t seed);

static void try_seed(Source source, uint32_t seed) {
    g_autoptr(Program) raw = source(seed);
    tag_probes(raw);
    g_autoptr(OracleAnswer) before = oracle_decide(raw, GENERATED_STATES);
    if (!before->is_complete) {
        return;
    }
    Failures expected = failures_of(raw, before);
    g_autoptr(Program) simplified = program_simplify(g_steal_pointer(&raw));
    const char *fault = fault_of(simplified, before, expected);
    if (fault != NULL) {
        g_autoptr(Program) again = source(seed);
        program_dump(again, stdout);
        program_dump(simplified, stdout);
        fail_msg("seed %u: %s", seed, fault);
    }
}

static Program *draft_for(uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    return draft_program(random);
}

static void each_assertion_fails_as_before(void **state G_GNUC_UNUSED) {
    for (uint32_t i = 0; i < seed_count; i++) {
        try_seed(draft_for, first_seed + i);
    }
}

static void rare_errors_stay_and_none_appear(void **state G_GNUC_UNUSED) {
    for (uint32_t i = 0; i < seed_count; i++) {
        try_seed(generate_program, first_seed + i);
    }
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = (uint32_t)g_ascii_strtoull(argv[1], NULL, 10);
        seed_count = (uint32_t)g_ascii_strtoull(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_assertion_fails_as_before),
                                       cmocka_unit_test(rare_errors_stay_and_none_appear)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
