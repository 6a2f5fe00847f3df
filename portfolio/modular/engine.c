#include "portfolio/modular/engine.h"

#include "portfolio/modular/passes.h"
#include "portfolio/modular/report.h"

static const AxisValue efforts[] = {
    {"careful", NULL, "locks, joins, invariants, counters and fresh objects"},
    {"thorough", NULL, "the same with more cases kept apart"},
};

static const Axis effort_axis = {"effort", "how much is kept track of", efforts,
                                 G_N_ELEMENTS(efforts)};

static SettleEffort effort_of(const Strategy *strategy) {
    return strategy->choices[0].value == 0 ? SETTLE_CAREFUL : SETTLE_THOROUGH;
}

/* With a few threads, the time of a thorough analysis is better spent on other engines. */
static void propose(const Program *program, GPtrArray *specs) {
    bool has_many_threads = program == NULL;
    for (RoutineId id = 0; program != NULL && id < program->routines->len; id++) {
        has_many_threads |= !program_routine(program, id)->is_single;
    }
    g_ptr_array_add(specs, g_strdup("effort=careful"));
    if (has_many_threads) {
        g_ptr_array_add(specs, g_strdup("effort=thorough"));
    }
}

/* Why the findings are no proof, or NULL. */
static const char *gap_in(const Findings *findings, const Program *program) {
    const Step *open = findings_open_probe(findings, program);
    if (open == NULL) {
        return findings->may_deadlock ? "incomplete: a deadlock is not ruled out" : NULL;
    }
    g_autofree char *reason =
        g_strdup_printf("incomplete: line %u: not ruled out: %s%s", open->position.line,
                        open->kind == STEP_ACCESS ? "a race on " : "",
                        open->message == NULL ? "a failure" : open->message);
    return g_intern_string(reason);
}

static Outcome search(const Program *program, const Strategy *strategy, Port *port) {
    uint64_t work_before = facts_work;
    g_auto(Findings) findings = passes_run(program, effort_of(strategy));
    port->count(port, "work", facts_work - work_before);
    Outcome outcome = {.reason = gap_in(&findings, program)};
    if (outcome.reason != NULL) {
        return outcome;
    }
    outcome.verdict = VERDICT_TRUE;
    if (port->wants_proof) {
        outcome.proof = json_object();
        outcome.invariants = findings.last == NULL ? NULL : report_invariants(findings.last, false);
    }
    return outcome;
}

/* The analysis is its own certificate: it is run again. */
static const char *check(const Program *program, const Strategy *strategy,
                         G_GNUC_UNUSED const json_t *proof) {
    g_auto(Findings) findings = passes_run(program, effort_of(strategy));
    return gap_in(&findings, program);
}

const Engine modular_engine = {
    .name = "modular",
    .help = "one thread at a time against a summary of the others, for any number of threads",
    .axes = {&effort_axis},
    .propose = propose,
    .search = search,
    .check = check,
    .checking = "runs the analysis again, and so trusts this engine",
};
