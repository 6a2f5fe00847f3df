/* The variables and threads of a program of idioms. */
#include "tests/support/idioms.h"

enum { LIMIT = 100 };

static Term add_shared(Draft *draft, const char *name, Number high, Term initial) {
    Variable variable = {.name = name, .sort = initial->sort, .high = high, .initial = initial};
    variable.low = high == LIMIT ? -LIMIT : 0;
    return program_term(draft->program, program_add_variable(draft->program, &variable));
}

static void add_variables(Idioms *idioms) {
    Draft *draft = &idioms->draft;
    Term zero = term_integer(0);
    Term zeros = term_filled(zero);
    for (unsigned i = 0; i < LOCK_COUNT; i++) {
        draft->scalars[i] = add_shared(draft, "x", LIMIT, zero);
        draft->locks[i] = add_shared(draft, "lock", 1, zero);
    }
    draft->counter = add_shared(draft, "next", LIMIT, zero);
    draft->array = add_shared(draft, "array", LIMIT, zeros);
    draft->heap = add_shared(draft, "heap", LIMIT, zeros);
    draft->published = add_shared(draft, "published", NUMBER_MAX, zero);
    idioms->links = add_shared(draft, "links", NUMBER_MAX, zeros);
    idioms->cell_locks = add_shared(draft, "locks", 1, zeros);
    idioms->readers = add_shared(draft, "readers", LIMIT, zero);
    idioms->writer = add_shared(draft, "writer", 1, zero);
    idioms->semaphore = add_shared(draft, "semaphore", LIMIT, term_integer(1));
    Variable input = {.name = "input", .kind = VARIABLE_INPUT, .high = 1};
    Variable fresh = {
        .name = "fresh", .kind = VARIABLE_FRESH, .low = FIRST_FRESH, .high = NUMBER_MAX};
    draft->input = program_term(draft->program, program_add_variable(draft->program, &input));
    draft->fresh = program_term(draft->program, program_add_variable(draft->program, &fresh));
}

/* The first register is an index, and the second holds what was read. */
static Cursor add_routine(Draft *draft) {
    Cursor cursor = {.draft = draft, .routine = draft->program->routines->len};
    cursor.at = cursor_add_location(&cursor);
    cursor.registers[0] = cursor_add_local(&cursor, "index", LIMIT, term_integer(0));
    cursor.registers[1] = cursor_add_local(&cursor, "read", LIMIT, term_integer(0));
    cursor.pointer = cursor_add_local(&cursor, "p", NUMBER_MAX, term_integer(0));
    for (unsigned i = 0; i < REGISTER_COUNT; i++) {
        program_variable(draft->program, cursor.registers[i]->symbol.variable)->low = -LIMIT;
    }
    VariableId parameters[] = {cursor.registers[0]->symbol.variable,
                               cursor.pointer->symbol.variable};
    program_add_routine(draft->program, &(Routine){.name = "thread",
                                                   .entry = cursor.at,
                                                   .parameters = parameters,
                                                   .parameter_count = cursor.routine == 0 ? 0 : 2});
    return cursor;
}

typedef struct {
    RoutineId routine;
    bool is_looped;
} Child;

static void write_create(Cursor *cursor, Term index, const void *context) {
    const Child *child = context;
    if (draft_one_in(cursor->draft, 3)) {
        cursor_assign(cursor, cursor->registers[0], index);
        idioms_write_statement(cursor);
    }
    Term id = term_add(index, term_integer(2 * (Number)child->routine));
    Term arguments[] = {idioms_slip(cursor) ? term_integer(0) : index, cursor->pointer};
    cursor_step(cursor,
                (Step){.kind = STEP_CREATE,
                       .thread_id = &id,
                       .thread_id_length = 1,
                       .started = child->routine,
                       .arguments = arguments,
                       .argument_count = 2},
                NO_ID);
}

static void write_join(Cursor *cursor, Term index, const void *context) {
    Term id = term_add(index, term_integer(2 * (Number)((const Child *)context)->routine));
    cursor_step(cursor, (Step){0}, NO_ID);
    cursor_step(cursor, (Step){.kind = STEP_JOIN, .thread_id = &id, .thread_id_length = 1}, NO_ID);
}

static void write_for(Cursor *cursor, LoopBody write, const Child *child, bool is_looped) {
    if (is_looped) {
        cursor_write_loop(cursor, write, child);
    } else {
        write(cursor, term_integer(0), child);
    }
}

static void write_ending(Cursor *cursor) {
    idioms_add_failures(cursor);
    cursor_step(cursor, (Step){0},
                program_add_location(cursor->draft->program, cursor->routine, LOCATION_FINISHED));
}

static void write_main(Cursor *cursor, const Child *children, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        write_for(cursor, write_create, &children[i], children[i].is_looped);
    }
    if (draft_one_in(cursor->draft, 2)) {
        idioms_write_statement(cursor);
    }
    for (unsigned i = 0; i < count; i++) {
        if (!idioms_slip(cursor)) {
            write_for(cursor, write_join, &children[i],
                      children[i].is_looped != idioms_slip(cursor));
        }
    }
    idioms_write_use(cursor);
    write_ending(cursor);
}

Program *idioms_program(GRand *random) {
    Idioms idioms = {.draft = {.random = random}};
    Draft *draft = &idioms.draft;
    draft->program =
        program_new(PROPERTY_UNREACH_CALL | PROPERTY_NO_DEADLOCK | PROPERTY_NO_DATA_RACE);
    for (unsigned i = 0; i < G_N_ELEMENTS(idioms.kinds); i++) {
        idioms.kinds[i] =
            i > 0 && draft_one_in(draft, 2) ? idioms.kinds[0] : draft_pick(draft, IDIOM_KINDS);
    }
    add_variables(&idioms);
    Cursor main = add_routine(draft);
    Child children[2];
    unsigned count = 1 + draft_pick(draft, 2);
    for (unsigned i = 0; i < count; i++) {
        Cursor worker = add_routine(draft);
        children[i] = (Child){worker.routine, count == 1 || draft_one_in(draft, 4)};
        for (unsigned left = 1 + draft_pick(draft, 2); left > 0; left--) {
            idioms_write_statement(&worker);
        }
        write_ending(&worker);
    }
    write_main(&main, children, count);
    program_seal(draft->program);
    return draft->program;
}
