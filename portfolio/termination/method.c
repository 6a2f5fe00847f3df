#include "portfolio/termination/method.h"

#include "portfolio/termination/environment.h"

typedef struct {
    const Method *method;
    const Program *program;
    bool *is_proved;
    GString *text;
    json_t *proof;
    const char *reason;
} Progress;

static bool prove_routine(Progress *progress, RoutineId id, const Plan *plan, Port *port) {
    Claim claim = {progress->program, id, progress->is_proved};
    Outcome part = progress->method->prove(&claim, plan, port);
    progress->reason = part.reason;
    if (part.verdict != VERDICT_TRUE) {
        return false;
    }
    json_object_set_new(part.proof, "routine", json_integer(id));
    json_array_append_new(progress->proof, part.proof);
    g_string_append(progress->text, part.invariants);
    g_free(part.invariants);
    progress->is_proved[id] = true;
    return true;
}

/* Tries each routine that is still open, those that must end first. Says whether it proved any. */
static bool prove_some_routine(Progress *progress, const Plan *plan, Port *port) {
    const Program *program = progress->program;
    guint count = program->routines->len;
    bool has_proved = false;
    for (guint i = 0; i < 2 * count && !environment_suffices(program, progress->is_proved); i++) {
        RoutineId id = i % count;
        if (!progress->is_proved[id] && program_routine(program, id)->must_end == (i < count)) {
            has_proved |= prove_routine(progress, id, plan, port);
        }
    }
    return has_proved;
}

Outcome method_search(const Method *method, const Program *program, Plan plan, Port *port) {
    g_autofree bool *is_proved = g_new0(bool, program->routines->len);
    Progress progress = {method, program, is_proved, g_string_new(NULL), json_array(), NULL};
    plan.seeks_lassos = false;
    for (plan.stage_count = method->first_stage; plan.stage_count <= method->last_stage;) {
        plan.stage_count += !prove_some_routine(&progress, &plan, port);
    }
    bool suffices = environment_suffices(program, is_proved);
    if (!suffices || !port->wants_proof) {
        g_clear_pointer(&progress.proof, json_decref);
    }
    return (Outcome){.verdict = suffices ? VERDICT_TRUE : VERDICT_UNKNOWN,
                     .reason = progress.reason != NULL
                                   ? progress.reason
                                   : "the threads cannot be proved one at a time",
                     .proof = progress.proof,
                     .invariants = g_string_free(progress.text, !suffices)};
}

const char *method_check(const Method *method, const Program *program, TrackingLevel level,
                         const json_t *proof) {
    g_autofree bool *is_proved = g_new0(bool, program->routines->len);
    for (size_t i = 0; i < json_array_size(proof); i++) {
        const json_t *part = json_array_get(proof, i);
        json_int_t id = json_integer_value(json_object_get(part, "routine"));
        if (id < 0 || id >= program->routines->len) {
            return "the proof names a routine that is not there";
        }
        const char *fault = method->check(&(Claim){program, (RoutineId)id, is_proved}, level, part);
        if (fault != NULL) {
            return fault;
        }
        is_proved[id] = true;
    }
    return environment_suffices(program, is_proved) ? NULL : "the proof leaves out some threads";
}
