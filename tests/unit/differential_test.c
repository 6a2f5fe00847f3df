/* Every engine, and the simplifier, against the oracle on generated programs. See --help. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/strategy.h"
#include "shared/message/codec.h"
#include "shared/simplify/simplify.h"
#include "shared/solver/z3_bridge.h"
#include "tests/support/generator.h"
#include "tests/support/trial.h"

enum { MAX_STATES = 4 * GENERATED_STATES, MAX_FAULTS = 10, LEAST_DECIDED_PERCENT = 10 };

/* One child process takes this many programs. Searches free little, and terms are never freed. */
enum { BATCH = 100, MAX_CONTENDERS = 16 };

static gint first_seed = 0;
static gint program_count = 40;
static gint strategies_each = 2;
static gint processor_ms = 200;
static gchar *spec;
static gchar *form;
static gboolean skips_proofs;
static gboolean is_verbose;

static const GOptionEntry options[] = {
    {"first", 0, 0, G_OPTION_ARG_INT, &first_seed, "The first seed", "N"},
    {"count", 0, 0, G_OPTION_ARG_INT, &program_count, "How many programs", "N"},
    {"strategy", 0, 0, G_OPTION_ARG_STRING, (void *)&spec, "Only strategies that agree with this",
     "SPEC"},
    {"each", 0, 0, G_OPTION_ARG_INT, &strategies_each,
     "Strategies of each engine for each program, taken in turn; 0 is all", "N"},
    {"form", 0, 0, G_OPTION_ARG_STRING, (void *)&form, "Only raw or only simplified programs",
     "FORM"},
    {"cpu-ms", 0, 0, G_OPTION_ARG_INT, &processor_ms, "The limit for one search", "N"},
    {"no-proofs", 0, 0, G_OPTION_ARG_NONE, &skips_proofs, "Compare verdicts, but check no proofs",
     NULL},
    {"verbose", 'v', 0, G_OPTION_ARG_NONE, &is_verbose, "Print every program and result", NULL},
    G_OPTION_ENTRY_NULL,
};

typedef struct {
    const Engine *engine;
    GArray *strategies; /* Strategy, shuffled */
    unsigned verdicts[VERDICT_FALSE + 1];
    unsigned timeouts;
    bool has_proposed; /* it has taken some program to be of its kind */
} Contender;

/* A run of one strategy on one form of a program. */
typedef struct {
    Contender *contender; /* NULL between runs */
    Strategy strategy;
    const char *form;
} Run;

/* What the children share with their parent. If a child dies in a run, the next goes on after it.
 */
typedef struct {
    Contender contenders[MAX_CONTENDERS];
    unsigned contender_count;
    unsigned fault_count;
    uint32_t seed;
    unsigned runs_ended; /* for this seed */
    Run run;
} Progress;

static Progress *progress;
static unsigned runs_to_skip;

/* Only the first failing program is printed. */
static void report_fault(const char *which, const Program *program, const char *who,
                         const char *fault) {
    if (progress->fault_count++ == 0 && !is_verbose && program != NULL) {
        program_dump(program, stdout);
    }
    printf("FAULT --first %u --count 1 --form %s: %s: %s\n", progress->seed, which, who, fault);
}

static void add_contender(const StrategyPattern *pattern) {
    Contender contender = {.engine = pattern->strategy.engine,
                           .strategies = g_array_new(FALSE, FALSE, sizeof(Strategy))};
    strategy_expand(pattern, contender.strategies);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 1; i < contender.strategies->len; i++) {
        Strategy *last = &g_array_index(contender.strategies, Strategy, i);
        Strategy *other = &g_array_index(contender.strategies, Strategy,
                                         g_rand_int_range(random, 0, (gint32)i + 1));
        Strategy kept = *last;
        *last = *other;
        *other = kept;
    }
    assert_in_range(progress->contender_count, 0, MAX_CONTENDERS - 1);
    progress->contenders[progress->contender_count++] = contender;
}

static void add_contenders(const char *text) {
    g_autoptr(GArray) patterns = g_array_new(FALSE, FALSE, sizeof(StrategyPattern));
    g_autoptr(GError) error = NULL;
    if (!strategy_parse_patterns(text, patterns, &error)) {
        fail_msg("%s", error->message);
    }
    for (guint i = 0; i < patterns->len; i++) {
        add_contender(&g_array_index(patterns, StrategyPattern, i));
    }
}

static Program *copy_program(const Program *program) {
    g_autoptr(GBytes) bytes = program_encode(program);
    return program_decode(bytes, NULL);
}

/* The safe program with the guard of one STEP_FAIL negated, if that makes it fail; else NULL. */
static Program *break_program(const Program *program, uint32_t seed) {
    g_autoptr(Program) broken = copy_program(program);
    for (StepId i = 0; i < broken->steps->len; i++) {
        Step *step = program_step(broken, (seed + i) % broken->steps->len);
        if (step->kind == STEP_FAIL) {
            step->guard = term_not(step->guard);
            program_seal(broken);
            g_autoptr(OracleAnswer) answer = oracle_decide(broken, MAX_STATES);
            return answer->violated != 0 ? g_steal_pointer(&broken) : NULL;
        }
    }
    return NULL;
}

static void end_run(const Program *program, const TrialResult *result) {
    const Run *run = &progress->run;
    const char *name = strategy_name(&run->strategy);
    run->contender->verdicts[result->verdict]++;
    run->contender->timeouts += g_str_equal(result->text, "timeout");
    if (result->is_fault) {
        report_fault(run->form, program, name, result->text);
    } else if (is_verbose) {
        static const char *const names[] = {"UNKNOWN", "TRUE", "FALSE"};
        printf("RESULT %u %s %s: %s %s\n", progress->seed, run->form, name, names[result->verdict],
               result->text);
    }
    progress->runs_ended++;
    progress->run.contender = NULL;
}

static void try_strategy(Contender *contender, Trial trial, uint32_t seed, const char *which) {
    if (runs_to_skip > 0) {
        runs_to_skip--;
        return;
    }
    /* By chance, so that it does not go in step with the turns of the strategies. */
    g_autoptr(GRand) random = g_rand_new_with_seed(seed + progress->runs_ended);
    bool is_split = g_rand_int_range(random, 0, 4) == 0 && strategy_can_split(&trial.strategy);
    trial.gets_false_triples = g_rand_int_range(random, 0, 3) == 0;
    trial.strategy.part_count = is_split ? 3 : 1;
    trial.strategy.seed = seed;
    progress->run = (Run){contender, trial.strategy, which};
    (void)fflush(stdout);
    TrialResult result = trial_run_here(&trial);
    end_run(trial.program, &result);
}

static void try_engine(Contender *contender, Trial trial, uint32_t seed, const char *which) {
    g_autoptr(GPtrArray) proposals = g_ptr_array_new_with_free_func(g_free);
    if (!contender->has_proposed) {
        contender->engine->propose(trial.program, proposals);
    }
    contender->has_proposed |= proposals->len > 0;
    guint total = contender->strategies->len;
    guint count = strategies_each <= 0 ? total : MIN(total, (guint)strategies_each);
    for (guint i = 0; i < count; i++) {
        trial.strategy = g_array_index(contender->strategies, Strategy, (seed * count + i) % total);
        try_strategy(contender, trial, seed, which);
    }
}

static void try_engines(const Program *program, const OracleAnswer *answer, uint32_t seed,
                        const char *which) {
    if (is_verbose) {
        printf("PROGRAM %u %s: violated %#x, %u states\n", seed, which, answer->violated,
               answer->state_count);
        program_dump(program, stdout);
    }
    g_autoptr(Program) broken =
        answer->violated == 0 && !skips_proofs ? break_program(program, seed) : NULL;
    Trial trial = {.program = program,
                   .answer = answer,
                   .broken = broken,
                   .processor_ms = (unsigned)processor_ms,
                   .skips_proof = skips_proofs};
    for (guint i = 0; i < progress->contender_count; i++) {
        try_engine(&progress->contenders[i], trial, seed, which);
    }
}

static void check_relaxation(const Program *program, const OracleAnswer *answer) {
    g_autoptr(Program) relaxed = program_relax(program);
    g_autoptr(OracleAnswer) weaker = oracle_decide(relaxed, GENERATED_STATES);
    if (weaker->breaks_range ||
        (weaker->is_complete && (answer->violated & ~weaker->violated) != 0)) {
        report_fault("simplified", relaxed, "program_relax", "it breaks a range or loses an error");
    }
}

static void try_seed(uint32_t seed) {
    g_autoptr(Program) raw = generate_program(seed);
    g_autoptr(OracleAnswer) answer = oracle_decide(raw, MAX_STATES);
    if (g_strcmp0(form, "simplified") != 0) {
        try_engines(raw, answer, seed, "raw");
    }
    if (g_strcmp0(form, "raw") == 0) {
        return;
    }
    g_autoptr(Program) simplified = program_simplify(g_steal_pointer(&raw));
    g_autoptr(OracleAnswer) after = oracle_decide(simplified, MAX_STATES);
    if (after->breaks_range ||
        (after->is_complete && (after->violated != answer->violated ||
                                after->reaches_unsupported != answer->reaches_unsupported))) {
        report_fault("simplified", simplified, "program_simplify",
                     after->breaks_range ? "it breaks a range" : "it changes the verdict");
        return;
    }
    check_relaxation(simplified, answer);
    try_engines(simplified, answer, seed, "simplified");
}

static bool has_more_to_do(void) {
    return progress->seed < (uint32_t)(first_seed + program_count) &&
           progress->fault_count < MAX_FAULTS;
}

static void go_to_next_seed(void) {
    progress->seed++;
    progress->runs_ended = 0;
}

static void try_batch(void *context G_GNUC_UNUSED) {
    runs_to_skip = progress->runs_ended;
    for (unsigned i = 0; i < BATCH && has_more_to_do(); i++) {
        try_seed(progress->seed);
        go_to_next_seed();
    }
}

static void try_all_seeds(void) {
    z3_context(); /* once, rather than in every child */
    for (progress->seed = (uint32_t)first_seed; has_more_to_do();) {
        TrialResult end;
        if (trial_shelter(try_batch, NULL, &end)) {
            continue;
        }
        if (progress->run.contender != NULL) {
            end_run(NULL, &end);
        } else {
            report_fault("simplified", NULL, "the oracle or the simplifier", end.text);
            go_to_next_seed();
        }
    }
}

static void sum_up(const Contender *contender) {
    const unsigned *verdicts = contender->verdicts;
    printf("%s (%u strategies): %u TRUE, %u FALSE, %u UNKNOWN of which %u timeouts\n",
           contender->engine->name, contender->strategies->len, verdicts[VERDICT_TRUE],
           verdicts[VERDICT_FALSE], verdicts[VERDICT_UNKNOWN], contender->timeouts);
    /* Timeouts depend on the machine, so they count neither way. */
    unsigned decided = verdicts[VERDICT_TRUE] + verdicts[VERDICT_FALSE];
    unsigned ended = decided + verdicts[VERDICT_UNKNOWN] - contender->timeouts;
    if (contender->has_proposed && program_count >= LEAST_DECIDED_PERCENT &&
        decided * 100 <= ended * LEAST_DECIDED_PERCENT) {
        printf("FAULT: %s decides hardly anything\n", contender->engine->name);
        progress->fault_count++;
    }
}

static void strategies_agree_with_the_oracle(void **state G_GNUC_UNUSED) {
    progress = trial_shared_memory(sizeof *progress);
    if (spec != NULL) {
        add_contenders(spec);
    }
    for (size_t i = 0; spec == NULL && engines[i] != NULL; i++) {
        g_autofree char *text = g_strconcat("engine=", engines[i]->name, NULL);
        if (!engines[i]->is_for_rewriting && !engines[i]->is_for_liveness) {
            add_contenders(text);
        }
    }
    try_all_seeds();
    for (guint i = 0; i < progress->contender_count; i++) {
        sum_up(&progress->contenders[i]);
        g_array_unref(progress->contenders[i].strategies);
    }
    printf("%d programs, %u faults\n", (int)progress->seed - first_seed, progress->fault_count);
    assert_int_equal(progress->fault_count, 0);
}

int main(int argc, char **argv) {
    g_autoptr(GOptionContext) context =
        g_option_context_new("- test strategies against brute force");
    g_option_context_add_main_entries(context, options, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error)) {
        g_printerr("%s\n", error->message);
        return 2;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(strategies_agree_with_the_oracle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
