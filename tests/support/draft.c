/* The variables and threads of a random program. Routines start only later ones. */
#include "tests/support/draft.h"

enum { FINAL_FAILURES = 6 };

static Term add_variable(Draft *draft, Variable variable) {
    variable.is_named_in_source = true;
    return program_term(draft->program, program_add_variable(draft->program, &variable));
}

static Term some_start(const Draft *draft) {
    if (draft_has(draft, WITH_ARBITRARY_STARTS) && draft_one_in(draft, 4)) {
        return NULL;
    }
    return term_integer(draft_one_in(draft, 5) ? 1 : 0);
}

static void add_shared_variables(Draft *draft) {
    static const char *const names[SCALAR_COUNT] = {"x", "y", "z"};
    Term zero = term_integer(0);
    Sort array = sort_array_of(SORT_INTEGER);
    for (unsigned i = 0; i < draft->scalar_count; i++) {
        draft->scalars[i] = add_variable(
            draft,
            (Variable){.name = names[i], .high = GREATEST_VALUE, .initial = some_start(draft)});
    }
    for (unsigned i = 0; i < LOCK_COUNT; i++) {
        draft->locks[i] =
            add_variable(draft, (Variable){.name = "lock", .high = 1, .initial = zero});
    }
    Term cell = some_start(draft);
    draft->array =
        add_variable(draft, (Variable){.name = "array",
                                       .sort = array,
                                       .high = GREATEST_VALUE,
                                       .initial = cell != NULL ? term_filled(cell) : NULL});
    draft->flag = add_variable(
        draft,
        (Variable){.name = "flag", .sort = SORT_BOOLEAN, .high = 1, .initial = term_false()});
    draft->counter = add_variable(
        draft,
        (Variable){.name = "counter", .low = NUMBER_MIN, .high = NUMBER_MAX, .initial = zero});
    draft->published =
        add_variable(draft, (Variable){.name = "published", .high = NUMBER_MAX, .initial = zero});
    draft->heap = add_variable(draft, (Variable){.name = "heap",
                                                 .sort = array,
                                                 .high = GREATEST_VALUE,
                                                 .initial = term_filled(zero)});
    draft->input =
        add_variable(draft, (Variable){.name = "input", .kind = VARIABLE_INPUT, .high = 2});
    draft->fresh = add_variable(draft, (Variable){.name = "fresh",
                                                  .kind = VARIABLE_FRESH,
                                                  .low = FIRST_FRESH,
                                                  .high = NUMBER_MAX});
}

/* A routine takes its first register and returns its second. */
static Cursor add_routine(Draft *draft) {
    Cursor cursor = {.draft = draft, .routine = draft->program->routines->len};
    cursor.at = cursor_add_location(&cursor);
    cursor.registers[0] = cursor_add_local(&cursor, "r", GREATEST_VALUE, term_integer(0));
    cursor.registers[1] = cursor_add_local(&cursor, "s", GREATEST_VALUE, some_start(draft));
    cursor.pointer = cursor_add_local(&cursor, "p", NUMBER_MAX, term_integer(0));
    bool is_main = cursor.routine == 0;
    program_add_routine(draft->program,
                        &(Routine){.name = is_main ? "main" : "worker",
                                   .entry = cursor.at,
                                   .parameters = &cursor.registers[0]->symbol.variable,
                                   .parameter_count = !is_main,
                                   .results = &cursor.registers[1]->symbol.variable,
                                   .result_count = !is_main});
    return cursor;
}

typedef struct {
    RoutineId routine;
    Term id;        /* a constant, or a local that gets a fresh number */
    bool is_looped; /* two threads, started and joined in loops; the index is added to their id */
    bool is_joined_at_once;
} Child;

static void write_join(Cursor *cursor, Term index, const void *context) {
    const Child *child = context;
    Term id = term_is_constant(child->id) ? term_add(child->id, index) : child->id;
    cursor_step(cursor, (Step){0}, NO_ID);
    cursor_step(cursor,
                (Step){.kind = STEP_JOIN,
                       .thread_id = &id,
                       .thread_id_length = 1,
                       .results = &cursor->registers[1]->symbol.variable,
                       .result_count = draft_pick(cursor->draft, 2)},
                NO_ID);
}

static void write_create(Cursor *cursor, Term index, const void *context) {
    const Child *child = context;
    bool is_fresh = !term_is_constant(child->id);
    Term id = is_fresh ? cursor->draft->fresh : term_add(child->id, index);
    Term argument = child->is_looped ? index : term_integer(draft_pick(cursor->draft, 2));
    cursor_step(cursor,
                (Step){.kind = STEP_CREATE,
                       .assignments = &(Assignment){child->id->symbol.variable, id},
                       .assignment_count = is_fresh,
                       .thread_id = &id,
                       .thread_id_length = 1,
                       .started = child->routine,
                       .arguments = &argument,
                       .argument_count = 1},
                NO_ID);
    if (child->is_joined_at_once) {
        write_join(cursor, index, child);
    }
}

static void write_for_child(Cursor *cursor, LoopBody write, const Child *child) {
    if (child->is_looped) {
        cursor_write_loop(cursor, write, child);
    } else {
        write(cursor, term_integer(0), child);
    }
}

static Child start_child(Cursor *cursor, RoutineId routine) {
    const Draft *draft = cursor->draft;
    Child child = {.routine = routine};
    /* Some constant ids clash. */
    child.id = draft_one_in(draft, 3) ? cursor_add_local(cursor, "id", NUMBER_MAX, term_integer(0))
                                      : term_integer(draft_one_in(draft, 6) ? 1 : 2 * routine - 1);
    child.is_looped = draft_has(draft, WITH_THREAD_LOOPS) && draft_one_in(draft, 2);
    child.is_joined_at_once = draft_one_in(draft, 10);
    write_for_child(cursor, write_create, &child);
    return child;
}

static void write_ending(Cursor *cursor) {
    const Draft *draft = cursor->draft;
    for (unsigned i = 0; i < (cursor->routine == 0 ? FINAL_FAILURES : 2); i++) {
        cursor_add_failure(cursor);
    }
    bool stops = cursor->routine == 0 && draft_one_in(draft, 2);
    cursor_step(cursor, (Step){0},
                program_add_location(draft->program, cursor->routine,
                                     stops ? LOCATION_STOPPED : LOCATION_FINISHED));
}

static void write_routine(Cursor *cursor, const RoutineId *children, unsigned child_count) {
    const Draft *draft = cursor->draft;
    g_autofree Child *started = g_new(Child, child_count);
    for (unsigned i = 0; i < child_count; i++) {
        cursor_write_statements(cursor, draft_one_in(draft, 5));
        started[i] = start_child(cursor, children[i]);
    }
    cursor_write_statements(cursor, draft_pick(draft, child_count > 0 ? 2 : 3) + (child_count < 2));
    for (unsigned i = 0; i < child_count; i++) {
        if (!started[i].is_joined_at_once && !draft_one_in(draft, 5)) {
            write_for_child(cursor, write_join, &started[i]);
            cursor_write_statements(cursor, draft_one_in(draft, 5));
        }
    }
    write_ending(cursor);
}

static void write_routines(Draft *draft) {
    Cursor main = add_routine(draft);
    Cursor first = add_routine(draft);
    Cursor second = add_routine(draft);
    bool is_nested = draft_has(draft, WITH_NESTED_THREADS);
    RoutineId children[] = {first.routine, second.routine, 1 + draft_pick(draft, 2)};
    unsigned child_count = (is_nested ? 1 : 2) + draft_one_in(draft, 3);
    write_routine(&main, children, child_count);
    write_routine(&first, &second.routine, is_nested);
    write_routine(&second, NULL, 0);
}

Program *draft_program(GRand *random) {
    Draft draft = {.random = random};
    for (unsigned feature = 1; feature <= LAST_FEATURE; feature *= 2) {
        draft.features |= draft_one_in(&draft, 3) ? feature : 0;
    }
    draft.scalar_count = 1 + draft_pick(&draft, SCALAR_COUNT);
    draft.program = program_new(PROPERTY_UNREACH_CALL | PROPERTY_NO_DEADLOCK |
                                (draft_has(&draft, WITH_RACES) ? PROPERTY_NO_DATA_RACE : 0));
    add_shared_variables(&draft);
    write_routines(&draft);
    program_seal(draft.program);
    return draft.program;
}
