#include "portfolio/termination/termination.h"

#include "portfolio/termination/campaign.h"
#include "portfolio/termination/environment.h"
#include "portfolio/termination/rewrite.h"
#include "portfolio/termination/subject.h"

enum { AXIS_TRACK, AXIS_THREADS };
enum { THREADS_TOGETHER, THREADS_APART };
enum { STAGES_APART = 4 };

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
};
static const Axis THREADS_AXIS = {"threads", "how threads are followed", THREADS_VALUES,
                                  G_N_ELEMENTS(THREADS_VALUES)};

static void propose(const Program *program, GPtrArray *specs) {
    bool has_threads = program == NULL || (program_has_step_of_kind(program, STEP_CREATE) &&
                                           !(program->properties & PROPERTY_LTL));
    g_ptr_array_add(specs, g_strdup("track=few,threads=together"));
    if (has_threads) {
        g_ptr_array_add(specs, g_strdup("track=few,threads=apart"));
    }
    g_ptr_array_add(specs, g_strdup("track=many,threads=together"));
    g_ptr_array_add(specs, g_strdup("track=constants,threads=together"));
}

/* Tries each routine that is still open, and says whether that proved any. */
static bool prove_some_routine(const Program *program, const Plan *plan, Port *port,
                               bool *is_proved, Outcome *whole) {
    bool has_proved = false;
    for (RoutineId id = 0; id < program->routines->len && !environment_suffices(program, is_proved);
         id++) {
        if (is_proved[id]) {
            continue;
        }
        g_autoptr(Program) alone = environment_program(program, id, is_proved);
        Outcome part = campaign_run(alone, plan, port);
        whole->reason = part.reason;
        if (part.verdict == VERDICT_TRUE) {
            has_proved = is_proved[id] = true;
            if (whole->proof != NULL) {
                json_object_set_new(part.proof, "routine", json_integer(id));
                json_array_append_new(whole->proof, part.proof);
            }
            g_autofree char *earlier = whole->invariants;
            whole->invariants = g_strconcat(earlier, part.invariants, NULL);
            g_free(part.invariants);
        }
    }
    return has_proved;
}

static Outcome search_apart(const Program *program, Plan plan, Port *port) {
    g_autofree bool *is_proved = g_new0(bool, program->routines->len);
    Outcome whole = {.proof = port->wants_proof ? json_array() : NULL, .invariants = g_strdup("")};
    plan.seeks_lassos = false;
    for (plan.stage_count = 1; plan.stage_count <= STAGES_APART;) {
        plan.stage_count += !prove_some_routine(program, &plan, port, is_proved, &whole);
    }
    if (environment_suffices(program, is_proved)) {
        whole.verdict = VERDICT_TRUE;
        return whole;
    }
    json_decref(whole.proof);
    g_free(whole.invariants);
    return (Outcome){.reason = whole.reason != NULL ? whole.reason
                                                    : "the threads cannot be proved one at a time"};
}

static Outcome search(const Program *program, const Strategy *strategy, Port *port) {
    Plan plan = {(TrackingLevel)strategy->choices[AXIS_TRACK].value, UINT_MAX, true,
                 strategy->seed};
    return strategy->choices[AXIS_THREADS].value == THREADS_APART
               ? search_apart(program, plan, port)
               : campaign_run(program, &plan, port);
}

static const char *check_apart(const Program *program, TrackingLevel level, const json_t *proof) {
    g_autofree bool *is_proved = g_new0(bool, program->routines->len);
    for (size_t i = 0; i < json_array_size(proof); i++) {
        const json_t *part = json_array_get(proof, i);
        json_int_t id = json_integer_value(json_object_get(part, "routine"));
        if (id < 0 || id >= program->routines->len) {
            return "the proof names a routine that is not there";
        }
        g_autoptr(Program) alone = environment_program(program, (RoutineId)id, is_proved);
        const char *fault = subject_check(alone, level, part);
        if (fault != NULL) {
            return fault;
        }
        is_proved[id] = true;
    }
    return environment_suffices(program, is_proved) ? NULL : "the proof leaves out some threads";
}

static const char *check(const Program *program, const Strategy *strategy, const json_t *proof) {
    TrackingLevel level = (TrackingLevel)strategy->choices[AXIS_TRACK].value;
    return strategy->choices[AXIS_THREADS].value == THREADS_APART
               ? check_apart(program, level, proof)
               : subject_check(program, level, proof);
}

const Engine termination_engine = {
    .name = "termination",
    .help = "ranking functions and lassos, for termination and LTL",
    .is_for_liveness = true,
    .axes = {&TRACK_AXIS, &THREADS_AXIS},
    .propose = propose,
    .search = search,
    .check = check,
    .checking = "builds the graph of the program again, and confirms the invariants and "
                "ranking functions on it",
};
