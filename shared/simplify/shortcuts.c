/* Steps that do nothing, or nothing that matters. */
#include "shared/program/queries.h"
#include "shared/simplify/edit.h"
#include "shared/simplify/passes.h"

static bool has_no_effect(const Step *step) {
    return step->kind == STEP_MOVE && step->assignment_count == 0 && step->call == 0;
}

/* The only step from a plain location, if it is always taken and does not end the others' turns or
 * the run. */
static Step *only_move(const Program *program, LocationId at) {
    const Location *location = program_location(program, at);
    if (location->kind != LOCATION_PLAIN || location->step_count != 1) {
        return NULL;
    }
    Step *step = steps_begin(program, at);
    if (step->kind != STEP_MOVE || !term_is_true(step->guard) || !term_is_true(step->defined) ||
        step->is_spurious || step->call != 0) {
        return NULL;
    }
    LocationKind next = program_location(program, step->to)->kind;
    return next == LOCATION_PLAIN || next == LOCATION_FINISHED ? step : NULL;
}

/* A thread that is born inside an atomic section cannot leave its entry at once. */
static bool may_move_entries(const Program *program) {
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step->kind == STEP_CREATE &&
            program_location(program, step->to)->kind == LOCATION_ATOMIC) {
            return false;
        }
    }
    return true;
}

static void move_entry(Program *program, RoutineId routine, LocationId to) {
    if (program_location(program, to)->kind == LOCATION_PLAIN) {
        program_routine(program, routine)->entry = to;
    }
}

/* Only forward steps are followed further, so a cycle of empty steps stays a cycle. */
static void bypass_empty_steps(Program *program) {
    g_autofree LocationId *targets = g_new(LocationId, program->locations->len);
    for (LocationId id = program->locations->len; id-- > 0;) {
        const Step *step = only_move(program, id);
        targets[id] = id;
        if (step != NULL && has_no_effect(step)) {
            targets[id] = step->to > id ? targets[step->to] : step->to;
        }
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        step->to = step_is_probe(step) ? NO_ID : targets[step->to];
    }
    bool may_move = may_move_entries(program);
    for (RoutineId id = 0; may_move && id < program->routines->len; id++) {
        move_entry(program, id, targets[program_routine(program, id)->entry]);
    }
}

/* To leave an atomic section lets others go on, and to finish lets them join. */
static bool has_bearing(const Program *program, const Step *step, bool has_joins) {
    if (step_is_probe(step) || step->kind == STEP_CREATE ||
        program_location(program, step->from)->kind == LOCATION_ATOMIC) {
        return true;
    }
    bool has = has_joins && program_location(program, step->to)->kind == LOCATION_FINISHED;
    for (uint32_t i = 0; i < step->write_count; i++) {
        has |= is_shared(program, step->writes[i]) ||
               program_variable(program, step->writes[i])->role != ROLE_NONE;
    }
    return has;
}

/* A thread that can do nothing more of any bearing may as well wait where it is. */
static void drop_tails(Program *program) {
    bool has_joins = program_has_step(program, STEP_JOIN);
    g_autofree bool *is_kept = g_new0(bool, program->steps->len);
    g_autofree bool *leads_on = g_new0(bool, program->locations->len);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (StepId id = program->steps->len; id-- > 0;) {
            const Step *step = program_step(program, id);
            if (!is_kept[id] && (has_bearing(program, step, has_joins) || leads_on[step->to])) {
                has_grown = is_kept[id] = leads_on[step->from] = true;
            }
        }
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        if (!is_kept[id]) {
            program_step(program, id)->guard = term_false();
        }
    }
}

void take_shortcuts(Program *program) {
    if (!is_for_liveness(program) && (program->properties & PROPERTY_NO_DEADLOCK) == 0) {
        drop_tails(program);
    }
    bypass_empty_steps(program);
    /* A step that leaves the state as it is leads to no new one. */
    for (StepId id = 0; !is_for_liveness(program) && id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        if (has_no_effect(step) && step->to == step->from) {
            step->guard = term_false();
        }
    }
    program_sweep(program);
}

static bool sets_only_start_values(const Program *program, const Routine *routine,
                                   const Step *step) {
    bool does = program_location(program, step->to)->kind == LOCATION_PLAIN;
    for (uint32_t i = 0; does && i < step->assignment_count; i++) {
        Assignment assignment = step->assignments[i];
        does = is_local(program, assignment.variable) && assignment.value->variable_mask == 0 &&
               program_variable(program, assignment.variable)->role == ROLE_NONE;
        for (uint32_t j = 0; j < routine->parameter_count; j++) {
            does &= routine->parameters[j] != assignment.variable;
        }
    }
    return does;
}

void fold_entries(Program *program) {
    bool may_move = may_move_entries(program);
    for (RoutineId id = 0; may_move && id < program->routines->len; id++) {
        const Routine *routine = program_routine(program, id);
        const Step *step = only_move(program, routine->entry);
        if (step != NULL && sets_only_start_values(program, routine, step)) {
            for (uint32_t i = 0; i < step->assignment_count; i++) {
                program_variable(program, step->assignments[i].variable)->initial =
                    step->assignments[i].value;
            }
            move_entry(program, id, step->to);
        }
    }
    program_reseal(program);
}
