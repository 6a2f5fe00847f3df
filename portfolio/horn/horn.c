#include "portfolio/horn/horn.h"

#include "portfolio/horn/weaken.h"
#include "portfolio/horn/words.h"
#include "portfolio/invariants/spacer.h"
#include "portfolio/modular/settle.h"
#include "shared/message/codec.h"
#include "shared/message/term_json.h"
#include "shared/simplify/simplify.h"

enum { AXIS_WIDTH, AXIS_GHOSTS, AXIS_SOLVE, AXIS_PROBES };
enum { GHOSTS_COUNTERS, GHOSTS_NONE, GHOSTS_SLEEP, GHOSTS_BOTH };
enum { SOLVE_GUESS, SOLVE_CASES, SOLVE_SPACER };
enum { PROBES_OPEN, PROBES_ALL };
enum { SPACER_EFFORT_MS = 600000, CHECK_EFFORT_MS = 10000 };

static const AxisValue WIDTH_VALUES[MAX_VIEW_WIDTH] = {
    {"1", NULL, "one thread beside the first"},
    {"2", NULL, "two"},
    {"3", NULL, "three"},
};
static const Axis WIDTH_AXIS = {"width", "how many threads an invariant relates", WIDTH_VALUES,
                                G_N_ELEMENTS(WIDTH_VALUES)};

static const AxisValue GHOSTS_VALUES[] = {
    [GHOSTS_COUNTERS] = {"counters", NULL, "how many threads stand at each location"},
    [GHOSTS_NONE] = {"none", NULL, "only the program's variables"},
    [GHOSTS_SLEEP] = {"sleep", NULL, "sleep sets, so that only a reduction is proved"},
    [GHOSTS_BOTH] = {"both", NULL, "counters and sleep sets"},
};
static const Axis GHOSTS_AXIS = {"ghosts", "what else an invariant may speak of", GHOSTS_VALUES,
                                 G_N_ELEMENTS(GHOSTS_VALUES)};

static const AxisValue SOLVE_VALUES[] = {
    [SOLVE_GUESS] = {"guess", NULL, "equalities and bounds, weakened until they are inductive"},
    [SOLVE_CASES] = {"cases", NULL, "the same, and each under one condition"},
    [SOLVE_SPACER] = {"spacer", NULL, "Z3's Horn solver"},
};
static const Axis SOLVE_AXIS = {"solve", "how the clauses are solved", SOLVE_VALUES,
                                G_N_ELEMENTS(SOLVE_VALUES)};

static const AxisValue PROBES_VALUES[] = {
    [PROBES_OPEN] = {"open", NULL, "those that engine=modular cannot settle"},
    [PROBES_ALL] = {"all", NULL, "all"},
};
static const Axis PROBES_AXIS = {"probes", "which checks the invariants must prove", PROBES_VALUES,
                                 G_N_ELEMENTS(PROBES_VALUES)};

static bool creates_in_loop(const Program *program) {
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step->kind == STEP_CREATE && program_location(program, step->from)->component ==
                                             program_location(program, step->to)->component) {
            return true;
        }
    }
    return false;
}

static void propose(const Program *program, GPtrArray *specs) {
    static const char *const best_first[] = {
        "width=1,ghosts=counters,solve=guess",  "width=2,ghosts=none,solve=cases",
        "width=1,ghosts=counters,solve=cases",  "width=2,ghosts=none,solve=spacer",
        "width=1,ghosts=counters,solve=spacer", "width=2,ghosts=counters,solve=guess",
        "width=2,ghosts=sleep,solve=spacer",
    };
    bool is_parameterized = program == NULL || creates_in_loop(program);
    for (size_t i = 0; is_parameterized && i < G_N_ELEMENTS(best_first); i++) {
        g_ptr_array_add(specs, g_strdup(best_first[i]));
    }
}

static bool has_open_probe(const Program *program) {
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if ((step->kind == STEP_FAIL || step->kind == STEP_ACCESS) && !term_is_false(step->guard)) {
            return true;
        }
    }
    return false;
}

/* NULL, with `reason` set, if clauses cannot prove the program. */
static Encoding *encode(const Program *program, const Strategy *strategy, bool is_for_certificate,
                        const char **reason) {
    /* A deadlock concerns all threads at once, so no view can rule it out. */
    if (modular_may_deadlock(program)) {
        *reason = "incomplete: a deadlock is not ruled out";
        return NULL;
    }
    g_autoptr(GBytes) bytes = program_encode(program);
    g_autoptr(Program) copy = program_decode(bytes, NULL);
    if (strategy->choices[AXIS_PROBES].value == PROBES_OPEN) {
        modular_settle(copy, SETTLE_CAREFUL);
    }
    unsigned ghosts = strategy->choices[AXIS_GHOSTS].value;
    ViewShape shape = {.width = strategy->choices[AXIS_WIDTH].value + 1,
                       .has_counters = ghosts == GHOSTS_COUNTERS || ghosts == GHOSTS_BOTH,
                       .has_sleep_sets = ghosts == GHOSTS_SLEEP || ghosts == GHOSTS_BOTH};
    *reason = "incomplete: too many Horn clauses";
    /* A certificate with nothing left to prove would only pass engine=modular's word on. */
    bool is_empty = is_for_certificate && !has_open_probe(copy);
    return encoding_new(program_relax(is_empty ? program : copy), shape);
}

static bool solve(const Encoding *encoding, unsigned method, Term *meanings) {
    if (method != SOLVE_SPACER) {
        g_autoptr(GArray) vocabularies = view_vocabularies(encoding, method == SOLVE_CASES);
        return horn_solve_by_weakening(encoding->system, vocabularies, meanings);
    }
    g_autoptr(GPtrArray) facts = term_lists_new(encoding->views->len);
    InvariantStatus status = horn_solve_by_spacer(encoding->system, SPACER_EFFORT_MS, facts);
    for (guint i = 0; i < facts->len; i++) {
        meanings[i] = terms_conjunction(facts->pdata[i]);
    }
    return status == INVARIANTS_FOUND;
}

static char *describe(const Encoding *encoding, const Term *meanings) {
    GString *text = g_string_new("");
    for (guint i = RELATION_BAD + 1; i < encoding->views->len; i++) {
        view_print(text, encoding->viewer, &g_array_index(encoding->views, View, i), meanings[i]);
    }
    return g_string_free(text, false);
}

static Outcome search(const Program *program, const Strategy *strategy, Port *port) {
    const char *reason = NULL;
    g_autoptr(Encoding) encoding = encode(program, strategy, port->wants_certificate, &reason);
    if (encoding == NULL) {
        return (Outcome){.reason = reason};
    }
    port->count(port, "views", encoding->views->len - 1);
    port->count(port, "clauses", encoding->system->clauses->len);
    g_autofree Term *meanings = g_new(Term, encoding->views->len);
    if (!solve(encoding, strategy->choices[AXIS_SOLVE].value, meanings)) {
        return (Outcome){.reason = "incomplete: no thread-modular invariant was found"};
    }
    g_autoptr(Solver) solver = solver_new(CHECK_EFFORT_MS);
    Outcome outcome = {.reason = horn_solution_fault(encoding->system, meanings, solver)};
    if (outcome.reason == NULL) {
        outcome.verdict = VERDICT_TRUE;
        outcome.proof = port->wants_proof ? terms_to_json(encoding->views->len, meanings) : NULL;
        outcome.invariants = port->wants_proof ? describe(encoding, meanings) : NULL;
    }
    return outcome;
}

static const char *check(const Program *program, const Strategy *strategy, const json_t *proof) {
    const char *reason = NULL;
    g_autoptr(Encoding) encoding = encode(program, strategy, true, &reason);
    if (encoding == NULL) {
        return reason;
    }
    g_autoptr(GPtrArray) meanings = g_ptr_array_new();
    reason = terms_from_json(proof, NULL, meanings);
    if (reason != NULL || meanings->len != encoding->views->len) {
        return reason != NULL ? reason : "the invariants are not one for each view";
    }
    g_autoptr(Solver) solver = solver_new(CHECK_EFFORT_MS);
    solver_ask_only_z3(solver);
    return horn_solution_fault(encoding->system, (const Term *)meanings->pdata, solver);
}

const Engine horn_engine = {
    .name = "horn",
    .help = "invariants over a few threads at a time, as Horn clauses, for any number of threads",
    .axes = {&WIDTH_AXIS, &GHOSTS_AXIS, &SOLVE_AXIS, &PROBES_AXIS},
    .propose = propose,
    .search = search,
    .check = check,
    .checking = "confirms by Z3 that the invariants satisfy each clause, and trusts engine=modular "
                "for deadlock and, with probes=open, for some of the checks",
};
