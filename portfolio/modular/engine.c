#include "portfolio/modular/engine.h"

#include "portfolio/modular/cells/cells.h"
#include "portfolio/modular/passes.h"
#include "portfolio/modular/report.h"

enum { WORK_BY_CELLS = 8000000 };
enum { EFFORT_CAREFUL, EFFORT_THOROUGH, EFFORT_CELLS };

static const AxisValue efforts[] = {
    [EFFORT_CAREFUL] = {"careful", NULL, "locks, joins, invariants, counters and fresh objects"},
    [EFFORT_THOROUGH] = {"thorough", NULL, "the same with more cases kept apart"},
    [EFFORT_CELLS] = {"cells", NULL, "each cell of a structure that is built at the start"},
};

static const Axis effort_axis = {"effort", "how much is kept track of", efforts,
                                 G_N_ELEMENTS(efforts)};

static bool has_many_threads(const Program *program) {
    for (RoutineId id = 0; id < program->routines->len; id++) {
        if (!program_routine(program, id)->is_single) {
            return true;
        }
    }
    return false;
}

static bool tracks_many_blocks(const Program *program) {
    for (VariableId id = 0; id < program->variables->len; id++) {
        const Variable *variable = program_variable(program, id);
        if (variable->role == ROLE_LIVE_BLOCK && variable->object == OBJECT_INDEXED) {
            return true;
        }
    }
    return false;
}

/* With a few threads and blocks, the time of a thorough analysis is better spent on other engines.
 */
static void propose(const Program *program, GPtrArray *specs) {
    g_ptr_array_add(specs, g_strdup("effort=careful"));
    if (program == NULL || cells_may_apply(program)) {
        g_ptr_array_add(specs, g_strdup("effort=cells"));
    }
    if (program == NULL || has_many_threads(program) || tracks_many_blocks(program)) {
        g_ptr_array_add(specs, g_strdup("effort=thorough"));
    }
}

/* Why there is no proof, or NULL. */
static const char *describe_gap(const Step *open, bool may_deadlock) {
    if (open == NULL) {
        return may_deadlock ? "incomplete: a deadlock is not ruled out" : NULL;
    }
    const char *what = open->message == NULL ? "a failure" : open->message;
    g_autofree char *reason =
        step_is_probe(open)
            ? g_strdup_printf("incomplete: line %u: not ruled out: %s%s", open->position.line,
                              open->kind == STEP_ACCESS ? "a race on " : "", what)
            : g_strdup_printf("incomplete: line %u: too many cases", open->position.line);
    return g_intern_string(reason);
}

/* The same. If there is a proof and `invariants` is not NULL, it may get a text for people. */
static const char *find_gap(const Program *program, const Strategy *strategy, char **invariants) {
    unsigned effort = strategy->choices[0].value;
    if (effort == EFFORT_CELLS) {
        const Step *open = cells_open_step(program, WORK_BY_CELLS);
        return describe_gap(open, open == NULL && modular_may_deadlock(program));
    }
    g_auto(Findings) findings =
        passes_run(program, effort == EFFORT_CAREFUL ? SETTLE_CAREFUL : SETTLE_THOROUGH);
    const char *gap = describe_gap(findings_open_probe(&findings, program), findings.may_deadlock);
    if (gap == NULL && invariants != NULL && findings.last != NULL) {
        *invariants = report_invariants(findings.last, false);
    }
    return gap;
}

static Outcome search(const Program *program, const Strategy *strategy, Port *port) {
    uint64_t work_before = facts_work;
    Outcome outcome = {0};
    outcome.reason = find_gap(program, strategy, port->wants_proof ? &outcome.invariants : NULL);
    port->count(port, "work", facts_work - work_before);
    if (outcome.reason == NULL) {
        outcome.verdict = VERDICT_TRUE;
        outcome.proof = port->wants_proof ? json_object() : NULL;
    }
    return outcome;
}

/* The analysis is its own certificate: it is run again. */
static const char *check(const Program *program, const Strategy *strategy,
                         G_GNUC_UNUSED const json_t *proof) {
    return find_gap(program, strategy, NULL);
}

const Engine modular_engine = {
    .name = "modular",
    .help = "one thread at a time against a summary of the others, for any number of threads",
    .axes = {&effort_axis},
    .propose = propose,
    .search = search,
    .check = check,
    .checking = "runs the analysis again, and so trusts this engine",
    .check_repeats_search = true,
};
