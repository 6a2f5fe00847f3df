#include "portfolio/termination/termination.h"

#include "portfolio/termination/method.h"
#include "portfolio/termination/rewrite.h"
#include "portfolio/termination/subject.h"
#include "shared/program/queries.h"

enum { AXIS_TRACK, AXIS_THREADS };
enum { THREADS_TOGETHER, THREADS_APART, THREADS_AGREED, THREADS_PAIRED };

static const AxisValue TRACK_VALUES[] = {
    [TRACK_FEW] = {"few", NULL, "flags, locks and short counters"},
    [TRACK_CONSTANTS] = {"constants", NULL, "only variables that never change"},
    [TRACK_MANY] = {"many", NULL, "nearly all, as in a search of states"},
};
static const Axis TRACK_AXIS = {"track", "whose values are part of a node", TRACK_VALUES,
                                G_N_ELEMENTS(TRACK_VALUES)};

static const AxisValue THREADS_VALUES[] = {
    [THREADS_TOGETHER] = {"together", NULL, "their interleavings"},
    [THREADS_APART] = {"apart", NULL, "each against an environment that stands for all others"},
    [THREADS_AGREED] = {"agreed", NULL,
                        "the same, under an agreement that the others are proved to keep"},
    [THREADS_PAIRED] = {"paired", NULL,
                        "by the safety engines, which compare visits to a loop head"},
};
static const Axis THREADS_AXIS = {"threads", "how threads are followed", THREADS_VALUES,
                                  G_N_ELEMENTS(THREADS_VALUES)};

/* NULL where all threads are followed together. */
static const Method *const METHODS[] = {[THREADS_APART] = &apart_method,
                                        [THREADS_AGREED] = &agreed_method,
                                        [THREADS_PAIRED] = &paired_method};

static const char *refusal(const Strategy *strategy) {
    return strategy->choices[AXIS_THREADS].value == THREADS_PAIRED &&
                   strategy->choices[AXIS_TRACK].value != TRACK_FEW
               ? "threads=paired builds no graph, so it has nothing to track"
               : NULL;
}

static void propose(const Program *program, GPtrArray *specs) {
    bool has_formula = program != NULL && (program->properties & PROPERTY_LTL);
    bool has_threads = program == NULL || (program_has_step(program, STEP_CREATE) && !has_formula);
    g_ptr_array_add(specs, g_strdup("track=few,threads=together"));
    if (has_threads) {
        g_ptr_array_add(specs, g_strdup("track=few,threads=agreed"));
        g_ptr_array_add(specs, g_strdup("track=few,threads=apart"));
    }
    g_ptr_array_add(specs, g_strdup("track=many,threads=together"));
    if (!has_formula) {
        g_ptr_array_add(specs, g_strdup("track=few,threads=paired"));
    }
    g_ptr_array_add(specs, g_strdup("track=constants,threads=together"));
}

static Outcome search(const Program *program, const Strategy *strategy, Port *port) {
    const Method *method = METHODS[strategy->choices[AXIS_THREADS].value];
    g_auto(Hints) hints = hints_new(program, port);
    Plan plan = {(TrackingLevel)strategy->choices[AXIS_TRACK].value, UINT_MAX, true, strategy->seed,
                 &hints};
    return method != NULL ? method_search(method, program, plan, port)
                          : campaign_run(program, &plan, port);
}

static const char *check(const Program *program, const Strategy *strategy, const json_t *proof) {
    const Method *method = METHODS[strategy->choices[AXIS_THREADS].value];
    TrackingLevel level = (TrackingLevel)strategy->choices[AXIS_TRACK].value;
    return method != NULL ? method_check(method, program, level, proof)
                          : subject_check(program, level, proof);
}

const Engine termination_engine = {
    .name = "termination",
    .help = "ranking functions and lassos, for termination and LTL",
    .is_for_liveness = true,
    .axes = {&TRACK_AXIS, &THREADS_AXIS},
    .refusal = refusal,
    .propose = propose,
    .search = search,
    .check = check,
    .checking = "builds the graph of the program again, confirms the invariants and ranking "
                "functions on it, and has the safety engines check their own parts",
};
