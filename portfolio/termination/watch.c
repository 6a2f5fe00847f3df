#include "portfolio/termination/watch.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/termination/environment.h"
#include "portfolio/termination/safety.h"

/* A join can have no assignment, so the location after it stands in. */
static LocationId past_joins(const Program *program, LocationId at) {
    for (guint left = program->locations->len; left > 0; left--) {
        const Step *step = program_step(program, program_location(program, at)->first_step);
        if (step->kind != STEP_JOIN) {
            return at;
        }
        at = step->to;
    }
    return NO_ID;
}

GArray *watch_heads(const Program *program, RoutineId routine) {
    g_autoptr(GArray) heads = g_array_new(false, false, sizeof(LocationId));
    for (LocationId id = 0; id < program->locations->len; id++) {
        const Location *location = program_location(program, id);
        if (location->routine == routine && location->is_loop_head && location->is_in_loop) {
            LocationId head = past_joins(program, id);
            if (head == NO_ID) {
                return NULL;
            }
            g_array_append_val(heads, head);
        }
    }
    return g_steal_pointer(&heads);
}

typedef struct {
    const Watch *watch;
    Program *program;
    LocationId *copies; /* NO_ID outside the loop */
    GArray *saving;     /* Assignment */
    Term is_unsaved, is_covered;
} Writer;

static LocationId head_at(const Watch *watch, guint index) {
    return g_array_index(watch->heads, LocationId, index);
}

static void copy_loop(Writer *writer) {
    const Watch *watch = writer->watch;
    const Program *original = watch->claim->program;
    uint32_t loop = program_location(original, head_at(watch, watch->index))->component;
    for (LocationId id = 0; id < original->locations->len; id++) {
        const Location *location = program_location(original, id);
        bool is_proved = false;
        for (guint i = 0; i < watch->index; i++) {
            is_proved |= head_at(watch, i) == id;
        }
        if (location->component == loop && !is_proved) {
            writer->copies[id] =
                program_add_location(writer->program, location->routine, location->kind);
        }
    }
}

static void add_ghosts(Writer *writer) {
    Program *program = writer->program;
    Variable flag = {.name = "is_saved", .high = 1, .initial = term_integer(0)};
    Assignment raising = {program_add_variable(program, &flag), term_integer(1)};
    g_array_append_val(writer->saving, raising);
    writer->is_unsaved = term_equal(program_term(program, raising.variable), term_integer(0));
    writer->is_covered = term_false();
    for (guint i = 0; i < writer->watch->functions->len; i++) {
        Term function = terms_at(writer->watch->functions, i);
        Variable copy = {.name = "saved",
                         .kind = VARIABLE_LOCAL,
                         .routine = writer->watch->claim->routine,
                         .low = NUMBER_MIN,
                         .high = NUMBER_MAX};
        Assignment saving = {program_add_variable(program, &copy), function};
        g_array_append_val(writer->saving, saving);
        Term saved = program_term(program, saving.variable);
        Term has_fallen =
            term_and(term_at_most(term_integer(0), saved), term_less(function, saved));
        writer->is_covered = term_or(writer->is_covered, has_fallen);
    }
}

static void add_copied_step(const Writer *writer, Step step) {
    bool is_visit = step.from == head_at(writer->watch, writer->watch->index);
    step.to = writer->copies[step.to];
    if (is_visit) {
        g_autoptr(GArray) assignments = g_array_copy(writer->saving);
        g_array_append_vals(assignments, step.assignments, step.assignment_count);
        Step saving = step;
        saving.guard = term_and(step.guard, writer->is_unsaved);
        saving.assignments = (const Assignment *)assignments->data;
        saving.assignment_count = assignments->len;
        safety_add_move(writer->program, saving);
    }
    step.from = writer->copies[step.from];
    safety_add_move(writer->program, step);
    if (is_visit) {
        safety_add_alarm(writer->program, &step,
                         term_and(step.guard, term_not(writer->is_covered)));
    }
}

static bool writes_shared(const Program *program, const Step *step) {
    bool does = false;
    for (uint32_t i = 0; i < step->write_count; i++) {
        does |= program_variable(program, step->writes[i])->kind == VARIABLE_SHARED;
    }
    return does;
}

Program *watch_program(const Watch *watch) {
    const Program *original = watch->claim->program;
    g_autofree LocationId *copies = ids_new(original->locations->len);
    g_autofree bool *is_rare = environment_rare_steps(original, watch->claim->is_proved);
    g_autoptr(GArray) saving = g_array_new(false, false, sizeof(Assignment));
    Writer writer = {watch, safety_begin(original), copies, saving, NULL, NULL};
    copy_loop(&writer);
    add_ghosts(&writer);
    for (StepId id = 0; id < original->steps->len; id++) {
        Step step = *program_step(original, id);
        if (!step_is_probe(&step) && !step.is_spurious && copies[step.from] != NO_ID &&
            copies[step.to] != NO_ID) {
            add_copied_step(&writer, step);
        }
        /* The other rare steps are left alone, so that they still commute. */
        if (is_rare[id] && step.kind != STEP_JOIN &&
            (step.is_spurious || writes_shared(original, &step))) {
            step.guard = term_and(step.guard, writer.is_unsaved);
        }
        safety_add_move(writer.program, step);
    }
    program_seal(writer.program);
    return writer.program;
}

Program *watch_doubts(const Program *program) {
    Program *watched = safety_begin(program);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step->kind == STEP_FAIL) {
            safety_add_alarm(watched, step, step->guard);
        }
        safety_add_move(watched, *step);
    }
    program_seal(watched);
    return watched;
}
