#include "portfolio/horn/change.h"

static void add_assignments(const Viewer *viewer, unsigned slot, const Step *step, Effect *effect) {
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        const Assignment *assignment = &step->assignments[i];
        effect_assign(effect,
                      slot_read(viewer, slot, program_term(viewer->program, assignment->variable)),
                      slot_read(viewer, slot, assignment->value));
    }
}

/* Whether both orders of the steps, by two threads, have the same guard and values as terms. */
static bool have_same_normal_forms(const Viewer *viewer, const Step *const steps[2]) {
    Effect effects[2];
    Term guards[2];
    for (unsigned i = 0; i < 2; i++) {
        effects[i] = effect_new();
        add_assignments(viewer, i, steps[i], &effects[i]);
        guards[i] = slot_read(viewer, i, steps[i]->guard);
    }
    bool are_same = term_and(guards[0], effect_apply(&effects[0], guards[1])) ==
                    term_and(guards[1], effect_apply(&effects[1], guards[0]));
    for (unsigned i = 0; i < 2; i++) {
        for (guint j = 0; j < effects[i].assigned->len && are_same; j++) {
            Term variable = terms_at(effects[i].assigned, j);
            are_same = effect_apply(&effects[0], effect_apply(&effects[1], variable)) ==
                       effect_apply(&effects[1], effect_apply(&effects[0], variable));
        }
    }
    effect_clear(&effects[0]);
    effect_clear(&effects[1]);
    return are_same;
}

static bool is_plain_move(const Program *program, const Step *step) {
    return step->kind == STEP_MOVE && !step_touches_atomic_location(program, step);
}

/* Whether a thread at `location` may sleep through another's step. Failing counts as a step, as the
 * failures of a sleeping thread are not looked for. */
static bool can_sleep_through(const Viewer *viewer, LocationId location, const Step *step) {
    const Location *place = program_location(viewer->program, location);
    for (StepId id = place->first_step; id < place->first_step + place->step_count; id++) {
        const Step *own = program_step(viewer->program, id);
        bool is_ignored = own->kind == STEP_ACCESS || own->kind == STEP_BLOCKED;
        if (!is_ignored && !steps_are_independent(viewer->independence, id, step->id) &&
            !(is_plain_move(viewer->program, own) && is_plain_move(viewer->program, step) &&
              have_same_normal_forms(viewer, (const Step *[]){own, step}))) {
            return false;
        }
    }
    return true;
}

/* The rule of sleep_set.h, where a thread at a later location is preferred and the first thread
 * comes last. Threads at one location leave each other awake, which only keeps more runs. */
static void update_sleep_set(const Viewer *viewer, const View *threads, unsigned actor,
                             const Step *step, Effect *effect) {
    for (unsigned slot = 1; slot < threads->size; slot++) {
        LocationId location = threads->locations[slot];
        Term is_asleep = slot_is_asleep(viewer, slot);
        if (slot == actor || !can_sleep_through(viewer, location, step)) {
            effect_assign(effect, is_asleep, term_false());
        } else if (actor == 0 || location > step->from) {
            effect_assign(effect, is_asleep, term_true());
        }
    }
}

static void add_to_counter(const Viewer *viewer, LocationId location, int amount, Effect *effect) {
    Term counter = viewer->counters[location];
    if (counter != NULL) {
        effect_assign(effect, counter,
                      term_add(effect_apply(effect, counter), term_integer(amount)));
    }
}

/* A variable without an initial value keeps its own, about which the clause knows nothing. */
static void initialise_locals(const Viewer *viewer, unsigned slot, RoutineId routine,
                              Effect *effect) {
    const Program *program = viewer->program;
    for (VariableId id = 0; id < program->variables->len; id++) {
        const Variable *variable = program_variable(program, id);
        if (variable->kind == VARIABLE_LOCAL && variable->routine == routine &&
            variable->initial != NULL) {
            effect_assign(effect, slot_read(viewer, slot, program_term(program, id)),
                          variable->initial);
        }
    }
}

static void start_thread(const Viewer *viewer, unsigned slot, unsigned actor, const Step *create,
                         Effect *effect) {
    const Routine *routine = program_routine(viewer->program, create->started);
    initialise_locals(viewer, slot, create->started, effect);
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        Term parameter = program_term(viewer->program, routine->parameters[i]);
        effect_assign(effect, slot_read(viewer, slot, parameter),
                      slot_read(viewer, actor, create->arguments[i]));
    }
    if (viewer->shape.has_sleep_sets) {
        effect_assign(effect, slot_is_asleep(viewer, slot), term_false());
    }
    add_to_counter(viewer, routine->entry, 1, effect);
}

static void join_thread(const Viewer *viewer, unsigned actor, const Step *join, LocationId joined,
                        Effect *effect) {
    for (uint32_t i = 0; i < join->result_count; i++) {
        Term result = slot_read(viewer, actor, program_term(viewer->program, join->results[i]));
        Symbol arbitrary = result->symbol;
        arbitrary.version = 1;
        effect_assign(effect, result, term_variable(arbitrary, result->sort));
    }
    if (joined != NO_ID) {
        terms_append(effect->guards, term_less(term_integer(0), viewer->counters[joined]));
        add_to_counter(viewer, joined, -1, effect);
    }
}

Effect change_by_step(const Viewer *viewer, const View *threads, unsigned actor, const Step *step,
                      LocationId joined) {
    Effect effect = effect_new();
    terms_append(effect.guards, slot_read(viewer, actor, step->guard));
    terms_append(effect.guards, term_not(slot_is_asleep(viewer, actor)));
    add_assignments(viewer, actor, step, &effect);
    if (actor != 0) {
        add_to_counter(viewer, step->from, -1, &effect);
        add_to_counter(viewer, step->to, 1, &effect);
    }
    if (step->kind == STEP_CREATE) {
        start_thread(viewer, threads->size, actor, step, &effect);
    } else if (step->kind == STEP_JOIN) {
        join_thread(viewer, actor, step, joined, &effect);
    }
    if (viewer->shape.has_sleep_sets) {
        update_sleep_set(viewer, threads, actor, step, &effect);
    }
    return effect;
}

Effect change_at_start(const Viewer *viewer) {
    Effect effect = effect_new();
    for (guint i = 0; i < viewer->shared->len; i++) {
        Term variable = terms_at(viewer->shared, i);
        Term initial = formula_declaration(viewer->program, variable)->initial;
        if (initial != NULL) {
            effect_assign(&effect, variable, initial);
        }
    }
    initialise_locals(viewer, 0, 0, &effect);
    return effect;
}
