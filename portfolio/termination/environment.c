#include "portfolio/termination/environment.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/termination/rewrite.h"
#include "shared/simplify/sharing.h"

enum { ENVIRONMENT = 0, SUBJECT = 1 };

static RoutineId routine_of(const Program *program, const Step *step) {
    return program_location(program, step->from)->routine;
}

/* Whether all threads together take the step finitely often; `is_few` says which routines are
 * started finitely often. */
static bool is_rare(const Program *program, const Step *step, const bool *is_proved,
                    const bool *is_few) {
    bool is_in_loop = program_location(program, step->from)->component ==
                      program_location(program, step->to)->component;
    RoutineId routine = routine_of(program, step);
    return is_few[routine] && (is_proved[routine] || !is_in_loop);
}

/* The least fixed point, so that threads which start one another without end are not few. */
static bool *routines_with_few_threads(const Program *program, const bool *is_proved) {
    bool *is_few = g_new0(bool, program->routines->len);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (RoutineId routine = 0; routine < program->routines->len; routine++) {
            bool is_new = !is_few[routine];
            for (StepId id = 0; is_new && id < program->steps->len; id++) {
                const Step *step = program_step(program, id);
                is_new = step->kind != STEP_CREATE || step->started != routine ||
                         is_rare(program, step, is_proved, is_few);
            }
            is_few[routine] |= is_new;
            has_grown |= is_new;
        }
    }
    return is_few;
}

bool *environment_rare_steps(const Program *program, const bool *is_proved) {
    g_autofree bool *is_few = routines_with_few_threads(program, is_proved);
    bool *rare = g_new0(bool, program->steps->len);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        rare[id] = !step_is_probe(step) &&
                   (step->is_spurious || is_rare(program, step, is_proved, is_few));
    }
    return rare;
}

bool environment_suffices(const Program *program, const bool *is_proved) {
    g_autofree bool *is_few = routines_with_few_threads(program, is_proved);
    bool is_about_one = (program->properties & PROPERTY_THREAD_TERMINATION) != 0;
    bool suffices = !(program->properties & PROPERTY_LTL);
    for (RoutineId id = 0; id < program->routines->len; id++) {
        suffices &= is_about_one ? is_proved[id] || !program_routine(program, id)->must_end
                                 : is_proved[id] && is_few[id];
    }
    return suffices;
}

typedef struct {
    const Program *original;
    const Agreement *agreement;
    Program *program;
    GHashTable *twins; /* from each local to an input */
    Sharing *sharing;
    GArray *situations;   /* Situation: those that the subject can be in */
    VariableId situation; /* the index of its present one */
} Writer;

static Assignment entering(Writer *writer, LocationId location) {
    Situation situation = sharing_situation(writer->sharing, location);
    guint index = 0;
    while (index < writer->situations->len &&
           !situations_are_equal(situation, g_array_index(writer->situations, Situation, index))) {
        index++;
    }
    if (index == writer->situations->len) {
        g_array_append_val(writer->situations, situation);
    }
    return (Assignment){writer->situation, term_integer(index)};
}

/* No other thread is where it holds a lock that the subject holds, or before its own creation. */
static Term can_be_at(const Writer *writer, LocationId location) {
    Term can = term_true();
    for (guint i = 0; i < writer->situations->len; i++) {
        if (!sharing_can_coincide(writer->sharing, g_array_index(writer->situations, Situation, i),
                                  sharing_situation(writer->sharing, location))) {
            Term is_there =
                term_equal(program_term(writer->program, writer->situation), term_integer(i));
            can = term_and(can, term_not(is_there));
        }
    }
    return can;
}

/* Creating a thread is nothing to the subject, and a join may give it any results. */
static void add_own_step(Writer *writer, const Step *step) {
    g_autoptr(GArray) assignments = g_array_new(false, false, sizeof(Assignment));
    g_array_append_vals(assignments, step->assignments, step->assignment_count);
    for (uint32_t i = 0; i < step->result_count; i++) {
        Assignment any = {step->results[i], rewrite_add_twin(writer->program, step->results[i],
                                                             VARIABLE_INPUT, NO_ID)};
        g_array_append_val(assignments, any);
    }
    if (!step_is_probe(step)) {
        Assignment arrival = entering(writer, step->to);
        g_array_append_val(assignments, arrival);
    }
    Step own = *step;
    own.kind = step_is_probe(step) ? step->kind : STEP_MOVE;
    own.assignments = (const Assignment *)assignments->data;
    own.assignment_count = assignments->len;
    own.thread_id_length = own.argument_count = own.result_count = 0;
    program_add_step(writer->program, &own);
}

static void add_foreign_step(Writer *writer, const Step *step, LocationId at, bool is_finite) {
    g_autoptr(GArray) assignments = g_array_new(false, false, sizeof(Assignment));
    for (uint32_t i = 0; i < step->assignment_count + step->result_count; i++) {
        bool is_result = i >= step->assignment_count;
        VariableId id =
            is_result ? step->results[i - step->assignment_count] : step->assignments[i].variable;
        if (program_variable(writer->original, id)->kind == VARIABLE_SHARED) {
            Assignment assignment = {
                id, is_result ? rewrite_add_twin(writer->program, id, VARIABLE_INPUT, NO_ID)
                              : formula_substitute(step->assignments[i].value, writer->twins)};
            g_array_append_val(assignments, assignment);
        }
    }
    if (step_is_probe(step) ? step->kind != STEP_FAIL : assignments->len == 0) {
        return;
    }
    Term guard = term_and(step->guard, agreement_demand(writer->agreement, step));
    program_add_step(writer->program,
                     &(Step){.kind = step_is_probe(step) ? STEP_FAIL : STEP_MOVE,
                             .from = at,
                             .to = at,
                             .guard = term_and(can_be_at(writer, step->from),
                                               formula_substitute(guard, writer->twins)),
                             .defined = formula_substitute(step->defined, writer->twins),
                             .assignments = (const Assignment *)assignments->data,
                             .assignment_count = assignments->len,
                             .position = step->position,
                             .is_spurious = is_finite,
                             .violated = step->violated,
                             .message = step->message});
}

/* All old locations and locals go to the subject, which reaches only its own. */
static void lay_out(Writer *writer, RoutineId routine) {
    Program *program = writer->program;
    const Routine *model = program_routine(writer->original, routine);
    program->properties = PROPERTY_THREAD_TERMINATION;
    program->temporal = (Temporal){FAIRNESS_NONE};
    for (LocationId id = 0; id < program->locations->len; id++) {
        program_location(program, id)->routine = SUBJECT;
    }
    for (VariableId id = 0; id < writer->original->variables->len; id++) {
        if (program_variable(program, id)->kind == VARIABLE_LOCAL) {
            program_variable(program, id)->routine = SUBJECT;
            g_hash_table_insert(writer->twins, (gpointer)program_term(program, id),
                                (gpointer)rewrite_add_twin(program, id, VARIABLE_INPUT, NO_ID));
        }
    }
    for (uint32_t i = 0; i < model->parameter_count; i++) {
        program_variable(program, model->parameters[i])->initial = NULL;
    }
    Variable situation = {
        .name = "situation", .low = -1, .high = NUMBER_MAX, .initial = term_integer(-1)};
    writer->situation = program_add_variable(program, &situation);
    g_array_set_size(program->routines, 0);
    LocationId entry = program_add_location(program, ENVIRONMENT, LOCATION_PLAIN);
    program_add_routine(program, &(Routine){.name = "environment", .entry = entry});
    program_add_routine(program,
                        &(Routine){.name = model->name, .entry = model->entry, .must_end = true});
}

Program *environment_program(const Program *program, RoutineId routine, const bool *is_proved,
                             const Agreement *agreement) {
    g_autoptr(GHashTable) twins = g_hash_table_new(NULL, NULL);
    g_autofree bool *is_finite = environment_rare_steps(program, is_proved);
    g_autoptr(Sharing) sharing = sharing_new(program);
    g_autoptr(GArray) situations = g_array_new(false, false, sizeof(Situation));
    Writer writer = {program, agreement, rewrite_begin(program), twins, sharing, situations, NO_ID};
    lay_out(&writer, routine);
    LocationId before = program_routine(writer.program, ENVIRONMENT)->entry;
    LocationId beside = program_add_location(writer.program, ENVIRONMENT, LOCATION_PLAIN);
    Assignment start = entering(&writer, program_routine(program, routine)->entry);
    program_add_step(writer.program, &(Step){.kind = STEP_CREATE,
                                             .from = before,
                                             .to = beside,
                                             .assignments = &start,
                                             .assignment_count = 1,
                                             .started = SUBJECT});
    for (StepId id = 0; id < program->steps->len; id++) {
        if (routine_of(program, program_step(program, id)) == routine) {
            add_own_step(&writer, program_step(program, id));
        }
    }
    bool is_single = program_routine(program, routine)->is_single;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (is_single && routine_of(program, step) == routine) {
            continue;
        }
        add_foreign_step(&writer, step, beside, is_finite[id]);
        if (routine != 0 || !is_single) { /* else nothing comes before the subject */
            add_foreign_step(&writer, step, before, true);
        }
    }
    program_seal(writer.program);
    return writer.program;
}
