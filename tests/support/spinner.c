#include "tests/support/spinner.h"

enum { X, Y, LOCK, FIRST_LOCAL, INPUT = SPINNER_VARIABLES, MAX_PLACES = 5 };

static const char *const FORMULAS[] = {
    [GOAL_ANY_RUN] = NULL,
    [GOAL_OFTEN_P] = "GF\"p\" && (\"q\" || !\"q\")",
    [GOAL_OFTEN_Q_IF_P] = "GF\"p\" -> GF\"q\"",
    [GOAL_FINALLY_NEVER_P] = "!GF\"p\" && (\"q\" || !\"q\")",
    [GOAL_P_WITHOUT_LATER_Q] = "!G(\"p\" -> F\"q\")",
    [GOAL_NO_Q_WHILE_P] = "!(\"p\" U \"q\")",
};

typedef struct {
    GRand *random;
    Program *program;
    RoutineId routine;
    LocationId places[MAX_PLACES + 1]; /* the last is the end */
    unsigned place_count;
} Writer;

static unsigned pick(const Writer *writer, unsigned count) {
    return (unsigned)g_rand_int_range(writer->random, 0, (gint32)count);
}

static VariableId some_variable(const Writer *writer) {
    unsigned choice = pick(writer, 3);
    return choice < 2 ? choice : FIRST_LOCAL + writer->routine;
}

static Term some_test(const Writer *writer, VariableId variable) {
    Term left = program_term(writer->program, variable);
    Term right = term_integer(pick(writer, 3));
    Term test = pick(writer, 2) ? term_equal(left, right)
                                : term_less(left, term_integer(1 + pick(writer, 2)));
    return pick(writer, 2) ? test : term_not(test);
}

static Assignment some_assignment(const Writer *writer) {
    VariableId target = some_variable(writer);
    Term other = program_term(writer->program, some_variable(writer));
    Term values[] = {term_integer(pick(writer, 3)), term_integer(pick(writer, 3)), other,
                     term_mod(term_add(other, term_integer(1)), term_integer(3)),
                     program_term(writer->program, INPUT)};
    return (Assignment){target, values[pick(writer, G_N_ELEMENTS(values))]};
}

static void add_move(const Writer *writer, Step step, Assignment assignment) {
    step.assignments = &assignment;
    step.assignment_count = assignment.value != NULL;
    program_add_step(writer->program, &step);
}

static void write_statement(const Writer *writer, unsigned place) {
    Program *program = writer->program;
    Step on = {.from = writer->places[place], .to = writer->places[place + 1]};
    Step jump = {.from = on.from, .to = writer->places[pick(writer, writer->place_count + 1)]};
    Term is_free = term_equal(program_term(program, LOCK), term_integer(0));
    Term test = some_test(writer, pick(writer, 6) == 0 ? INPUT : some_variable(writer));
    switch (pick(writer, 12)) {
    case 0:
    case 1:
        program_add_step(
            program, &(Step){.kind = STEP_BLOCKED, .from = on.from, .guard = term_not(is_free)});
        on.guard = is_free;
        add_move(writer, on, (Assignment){LOCK, term_integer(1)});
        return;
    case 2:
    case 3: add_move(writer, on, (Assignment){LOCK, term_integer(0)}); return;
    case 4: *(pick(writer, 2) ? &on.guard : &on.defined) = test; break;
    case 5: {
        Step inner = on;
        on.to = inner.from = program_add_location(program, writer->routine, LOCATION_ATOMIC);
        add_move(writer, inner, some_assignment(writer));
        break;
    }
    case 6:
        jump.is_spurious = true;
        add_move(writer, jump, some_assignment(writer));
        break;
    case 7: break;
    default:
        on.guard = test;
        jump.guard = term_not(test);
        jump.to = pick(writer, 2) ? jump.to : writer->places[pick(writer, place + 1)];
        add_move(writer, jump, pick(writer, 2) ? some_assignment(writer) : (Assignment){0});
    }
    add_move(writer, on, some_assignment(writer));
}

static LocationId add_thread_step(Writer *writer, StepKind kind, LocationId from,
                                  RoutineId thread) {
    Term id = term_integer(thread);
    LocationId to = program_add_location(writer->program, 0, LOCATION_PLAIN);
    program_add_step(writer->program, &(Step){.kind = kind,
                                              .from = from,
                                              .to = to,
                                              .thread_id = &id,
                                              .thread_id_length = 1,
                                              .started = thread});
    return to;
}

static void write_routine(Writer *writer, unsigned thread_count) {
    Program *program = writer->program;
    LocationId at = program_routine(program, writer->routine)->entry;
    for (RoutineId child = 1; writer->routine == 0 && child < thread_count; child++) {
        at = add_thread_step(writer, STEP_CREATE, at, child);
    }
    writer->place_count = 1 + pick(writer, MAX_PLACES);
    writer->places[0] = at;
    for (unsigned i = 1; i <= writer->place_count; i++) {
        at = writer->places[i] = program_add_location(program, writer->routine, LOCATION_PLAIN);
    }
    for (unsigned i = 0; i < writer->place_count; i++) {
        write_statement(writer, i);
    }
    for (RoutineId child = 1; writer->routine == 0 && child < thread_count; child++) {
        at = pick(writer, 3) ? add_thread_step(writer, STEP_JOIN, at, child) : at;
    }
    bool stops = pick(writer, writer->routine == 0 ? 2 : 8) == 0;
    LocationId end = program_add_location(program, writer->routine,
                                          stops ? LOCATION_STOPPED : LOCATION_FINISHED);
    program_add_step(program, &(Step){.from = at, .to = end});
}

static void add_variables(const Writer *writer) {
    for (VariableId id = 0; id <= INPUT; id++) {
        Variable variable = {.name = id == LOCK ? "lock" : "v", .high = id == LOCK ? 1 : 2};
        variable.kind = id == INPUT         ? VARIABLE_INPUT
                        : id >= FIRST_LOCAL ? VARIABLE_LOCAL
                                            : VARIABLE_SHARED;
        variable.routine = variable.kind == VARIABLE_LOCAL ? id - FIRST_LOCAL : 0;
        variable.initial = id == INPUT ? NULL : term_integer(id == LOCK ? 0 : pick(writer, 3));
        program_add_variable(writer->program, &variable);
    }
}

static Goal ask(const Writer *writer, unsigned thread_count) {
    Program *program = writer->program;
    Goal goal = pick(writer, 2) ? GOAL_ANY_RUN : (Goal)pick(writer, GOAL_COUNT);
    program->temporal =
        (Temporal){(Fairness)pick(writer, 3), g_intern_string(FORMULAS[goal]), NULL, 0};
    if (goal != GOAL_ANY_RUN) {
        Term atoms[] = {some_test(writer, X), some_test(writer, pick(writer, 2))};
        program->temporal.atoms = program_keep(program, atoms, sizeof atoms);
        program->temporal.atom_count = G_N_ELEMENTS(atoms);
        program_variable(program, X)->role = program_variable(program, Y)->role = ROLE_OBSERVED;
    }
    if (goal > GOAL_OFTEN_Q_IF_P) {
        program->properties = PROPERTY_LTL;
    } else if (pick(writer, 3) == 0) {
        program->properties = PROPERTY_THREAD_TERMINATION;
        program_routine(program, pick(writer, thread_count))->must_end = true;
    }
    return goal;
}

Program *spinner_generate(GRand *random, Goal *goal) {
    Writer writer = {.random = random, .program = program_new(PROPERTY_TERMINATION)};
    unsigned thread_count = pick(&writer, 5) == 0 ? 1 : 2 + pick(&writer, 2);
    for (RoutineId id = 0; id < SPINNER_THREADS; id++) {
        LocationId entry = program_add_location(writer.program, id, LOCATION_PLAIN);
        program_add_routine(writer.program, &(Routine){.name = "thread", .entry = entry});
    }
    add_variables(&writer);
    for (; writer.routine < thread_count; writer.routine++) {
        write_routine(&writer, thread_count);
    }
    *goal = ask(&writer, thread_count);
    program_seal(writer.program);
    return writer.program;
}
