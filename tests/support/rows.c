#include "tests/support/rows.h"

static LocationId add_routine(Program *program, const char *name) {
    LocationId entry = program_add_location(program, program->routines->len, LOCATION_PLAIN);
    program_add_routine(program, &(Routine){.name = name, .entry = entry});
    return entry;
}

/* Adds the step from `from` to a new location, which it returns. */
static LocationId extend(Program *program, LocationId from, Step step, LocationKind kind) {
    step.from = from;
    step.to = program_add_location(program, program_location(program, from)->routine, kind);
    program_add_step(program, &step);
    return step.to;
}

Program *rows_new(void) {
    Program *program = program_new(PROPERTY_UNREACH_CALL);
    add_routine(program, "main");
    return program;
}

Term rows_add_variable(Program *program, const char *name, Number low, Number high) {
    Variable variable = {
        .name = name, .sort = SORT_INTEGER, .kind = VARIABLE_SHARED, .low = low, .high = high};
    return program_term(program, program_add_variable(program, &variable));
}

void rows_add_thread(Program *program, size_t length, const RowStep *steps) {
    LocationId at = add_routine(program, "row");
    for (size_t i = 0; i < length; i++) {
        bool assigns = steps[i].target != NULL;
        Assignment assignment = {assigns ? steps[i].target->symbol.variable : 0, steps[i].value};
        Step step = {
            .guard = steps[i].guard, .assignments = &assignment, .assignment_count = assigns};
        at = extend(program, at, step, i + 1 < length ? LOCATION_PLAIN : LOCATION_FINISHED);
    }
}

void rows_finish(Program *program, Term is_bad) {
    LocationId at = program_routine(program, 0)->entry;
    for (StepKind kind = STEP_CREATE; kind <= STEP_JOIN; kind++) {
        for (RoutineId row = 1; row < program->routines->len; row++) {
            Term id = term_integer(row);
            Step step = {.kind = kind, .thread_id = &id, .thread_id_length = 1, .started = row};
            at = extend(program, at, step, LOCATION_PLAIN);
        }
    }
    program_add_step(program, &(Step){.kind = STEP_FAIL,
                                      .from = at,
                                      .to = NO_ID,
                                      .guard = is_bad,
                                      .violated = PROPERTY_UNREACH_CALL});
    program_seal(program);
}
