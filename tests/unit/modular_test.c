/* Each probe that the thread-modular analysis settles, against the oracle. A draft has many probes
 * that fail, so this sees far more than a verdict would. See --help. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/modular/cells/cells.h"
#include "portfolio/modular/passes.h"
#include "shared/simplify/simplify.h"
#include "tests/support/idioms.h"
#include "tests/support/oracle.h"

enum { MAX_STATES = 1500, WORK_BY_CELLS = 100000 };

static gint first_seed = 0;
static gint program_count = 20;

static const GOptionEntry options[] = {
    {"first", 0, 0, G_OPTION_ARG_INT, &first_seed, "The first seed", "N"},
    {"count", 0, 0, G_OPTION_ARG_INT, &program_count, "How many programs", "N"},
    G_OPTION_ENTRY_NULL,
};

typedef struct {
    unsigned harmless, settled, settled_by_cells; /* probes */
} Tally;

/* Whether the analysis by cells proves the program with only this failure, or with only the
 * accesses. */
static bool is_settled_by_cells(Program *program, StepId probe) {
    g_autofree Term *guards = g_new(Term, program->steps->len);
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        bool stays = id == probe || (step->kind == STEP_ACCESS &&
                                     program_step(program, probe)->kind == step->kind);
        guards[id] = step->guard;
        step->guard = step_is_probe(step) && !stays ? term_false() : step->guard;
    }
    bool is_settled = cells_open_step(program, WORK_BY_CELLS) == NULL;
    for (StepId id = 0; id < program->steps->len; id++) {
        program_step(program, id)->guard = guards[id];
    }
    return is_settled;
}

static void compare_cells(Program *program, const OracleAnswer *answer, uint32_t seed,
                          Tally *tally) {
    for (StepId id = 0; id < program->steps->len; id++) {
        StepKind kind = program_step(program, id)->kind;
        if ((kind == STEP_FAIL || kind == STEP_ACCESS) && is_settled_by_cells(program, id)) {
            tally->settled_by_cells++;
            if (answer->hits[id] > 0) {
                program_dump(program, stdout);
                fail_msg("--first %u --count 1: s%u is settled by cells, but fails", seed, id);
            }
        }
    }
}

/* An error that the oracle finds is real even if it has not seen every state. */
static void compare(Program *program, uint32_t seed, Tally *tally) {
    g_autoptr(OracleAnswer) answer = oracle_decide(program, MAX_STATES);
    g_auto(Findings) findings =
        passes_run(program, seed % 4 < 2 ? SETTLE_THOROUGH : SETTLE_CAREFUL);
    for (StepId id = 0; id < program->steps->len; id++) {
        if (findings.settled[id] && answer->hits[id] > 0) {
            program_dump(program, stdout);
            fail_msg("--first %u --count 1: s%u is settled, but fails", seed, id);
        }
        bool is_harmless = step_is_probe(program_step(program, id)) && answer->hits[id] == 0;
        tally->harmless += is_harmless;
        tally->settled += findings.settled[id];
    }
    if (!findings.may_deadlock && (answer->violated & PROPERTY_NO_DEADLOCK) != 0) {
        program_dump(program, stdout);
        fail_msg("--first %u --count 1: a deadlock is missed", seed);
    }
    compare_cells(program, answer, seed, tally);
}

static void compare_all(Program *(*generate)(GRand *random)) {
    Tally tally = {0};
    for (gint i = 0; i < program_count; i++) {
        uint32_t seed = (uint32_t)(first_seed + i);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Program) program = generate(random);
        if (seed % 2 == 1) {
            program = program_simplify(program);
        }
        compare(program, seed, &tally);
    }
    printf("%u of %u harmless probes settled, and %u by cells\n", tally.settled, tally.harmless,
           tally.settled_by_cells);
    assert_true(program_count < 10 || 10 * tally.settled_by_cells > tally.harmless);
    assert_true(program_count < 10 || 2 * tally.settled > tally.harmless);
}

static void settled_probes_of_drafts_are_harmless(void **state G_GNUC_UNUSED) {
    compare_all(draft_program);
}

static void settled_probes_of_idioms_are_harmless(void **state G_GNUC_UNUSED) {
    compare_all(idioms_program);
}

/* Its first thread sets a counter beyond the bound that held until the last join. */
static void a_bound_on_a_counter_covers_stores_after_the_joins(void **state G_GNUC_UNUSED) {
    enum { SEED = 1104 };
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autoptr(Program) program = idioms_program(random);
    compare(program, SEED, &(Tally){0});
}

int main(int argc, char **argv) {
    g_autoptr(GOptionContext) context =
        g_option_context_new("[PATTERN] - test the thread-modular analysis against brute force");
    g_option_context_add_main_entries(context, options, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error)) {
        g_printerr("%s\n", error->message);
        return 2;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settled_probes_of_drafts_are_harmless),
        cmocka_unit_test(settled_probes_of_idioms_are_harmless),
        cmocka_unit_test(a_bound_on_a_counter_covers_stores_after_the_joins)};
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
