/* The idioms themselves. Each random choice is a C statement of its own. */
#include "tests/support/idioms.h"

enum { MAX_DEPTH = 2 };

static Term number(Number value) { return term_integer(value); }
static Term is(Term term, Number value) { return term_equal(term, number(value)); }

static void add_probe(const Cursor *cursor, Step probe) {
    probe.from = cursor->at;
    probe.to = NO_ID;
    probe.message = "a probe";
    probe.position = (Position){"generated", cursor->at + 1, 1};
    program_add_step(cursor->draft->program, &probe);
}

/* A place is a variable, or a cell of one. */
static Assignment assignment_to(Term place, Term value) {
    if (place->kind == TERM_VARIABLE) {
        return (Assignment){place->symbol.variable, value};
    }
    Term array = place->arguments[0];
    return (Assignment){array->symbol.variable, term_store(array, place->arguments[1], value)};
}

static void write_when(Cursor *cursor, Term guard, Term place, Term value) {
    Assignment assignment = assignment_to(place, value);
    if (guard != NULL) {
        add_probe(cursor, (Step){.kind = STEP_BLOCKED, .guard = term_not(guard)});
    }
    cursor_step(cursor, (Step){.guard = guard, .assignments = &assignment, .assignment_count = 1},
                NO_ID);
}

static void exchange(Cursor *cursor, Term local, Term place, Term value) {
    Assignment both[] = {assignment_to(place, value), assignment_to(local, place)};
    cursor_step(cursor, (Step){.assignments = both, .assignment_count = 2}, NO_ID);
}

static void add_access(const Cursor *cursor, Term place, bool is_write) {
    bool is_cell = place->kind == TERM_SELECT;
    Term variable = is_cell ? place->arguments[0] : place;
    Access access = {variable->symbol.variable, number(1), number(0), number(1), is_write, false};
    if (is_cell) {
        *(variable == cursor->draft->array ? &access.offset : &access.object) = place->arguments[1];
    }
    add_probe(cursor, (Step){.kind = STEP_ACCESS, .access = access});
}

static void load(Cursor *cursor, Term local, Term place) {
    add_access(cursor, place, false);
    cursor_assign(cursor, local, place);
}

static void store(Cursor *cursor, Term place, Term value) {
    add_access(cursor, place, true);
    write_when(cursor, NULL, place, value);
}

static Term own_cell(const Cursor *cursor, Term array) {
    return term_select(array, term_add(cursor->registers[0], number(idioms_slip(cursor))));
}

static Term some_place(const Cursor *cursor) {
    const Draft *draft = cursor->draft;
    switch (draft_pick(draft, 6)) {
    case 0: return term_select(draft->heap, cursor->pointer);
    case 1:
    case 2: return own_cell(cursor, draft->array);
    default: return draft->scalars[draft_one_in(draft, 4)];
    }
}

static Term some_test(const Cursor *cursor, Term observed) {
    Term other = draft_one_in(cursor->draft, 4) ? cursor->registers[1]
                                                : number((Number)draft_pick(cursor->draft, 4) - 1);
    switch (draft_pick(cursor->draft, 4)) {
    case 0: return term_less(other, observed);
    case 1: return term_not(term_equal(observed, other));
    default: return term_equal(observed, other);
    }
}

static void add_failure(const Cursor *cursor, Term observed) {
    Term guard = some_test(cursor, observed);
    if (draft_one_in(cursor->draft, 3)) {
        guard = term_and(guard, some_test(cursor, some_place(cursor)));
    }
    add_probe(cursor, (Step){.kind = STEP_FAIL, .guard = guard, .violated = PROPERTY_UNREACH_CALL});
}

void idioms_add_failures(const Cursor *cursor) {
    const Idioms *idioms = idioms_of(cursor);
    Term others[] = {idioms->readers, idioms->draft.counter, idioms->draft.locks[0],
                     term_select(idioms->draft.array, number(1))};
    add_failure(cursor, some_place(cursor));
    add_failure(cursor, others[draft_pick(cursor->draft, G_N_ELEMENTS(others))]);
}

static void add_to(Cursor *cursor, Term place, Number amount) {
    Term old = place;
    if (draft_one_in(cursor->draft, 3)) {
        old = cursor->registers[1];
        load(cursor, old, place);
    }
    store(cursor, place, term_add(old, number(amount)));
}

static void use(Cursor *cursor, Term place) {
    add_failure(cursor, place);
    unsigned kind = draft_pick(cursor->draft, 5);
    if (kind == 0) {
        load(cursor, cursor->registers[1], place);
    } else if (kind == 1) {
        store(cursor, place, number(draft_pick(cursor->draft, 4)));
    } else {
        add_to(cursor, place, 1);
    }
    add_failure(cursor, place);
    if (kind > 2) {
        add_to(cursor, idioms_slip(cursor) ? some_place(cursor) : place, -1);
    }
}

void idioms_write_use(Cursor *cursor) { use(cursor, some_place(cursor)); }

static void write_body(Cursor *cursor) {
    if (cursor->depth < MAX_DEPTH && draft_one_in(cursor->draft, 4)) {
        idioms_write_statement(cursor);
    } else {
        idioms_write_use(cursor);
    }
}

static Term some_lock(const Cursor *cursor) { return cursor->draft->locks[idioms_slip(cursor)]; }

static void write_mutex(Cursor *cursor) {
    Term lock = some_lock(cursor);
    write_when(cursor, is(lock, 0), lock, number(1));
    write_body(cursor);
    write_when(cursor, NULL, idioms_slip(cursor) ? some_lock(cursor) : lock, number(0));
}

static void write_try(Cursor *cursor) {
    Term lock = some_lock(cursor);
    exchange(cursor, cursor->registers[1], lock, number(1));
    Cursor failed = *cursor;
    cursor_step(cursor, (Step){.guard = is(cursor->registers[1], 0)}, NO_ID);
    write_body(cursor);
    LocationId before_unlock = cursor->at;
    write_when(cursor, NULL, lock, number(0));
    cursor_step(&failed, (Step){.guard = term_not(is(cursor->registers[1], 0))},
                idioms_slip(cursor) ? before_unlock : cursor->at);
}

static void write_semaphore(Cursor *cursor) {
    Term semaphore = idioms_of(cursor)->semaphore;
    write_when(cursor, term_less(number(0), semaphore), semaphore, term_add(semaphore, number(-1)));
    write_body(cursor);
    write_when(cursor, NULL, semaphore, term_add(semaphore, number(1 + idioms_slip(cursor))));
}

static void write_cell_lock(Cursor *cursor) {
    Term locks = idioms_of(cursor)->cell_locks;
    cursor_assign(cursor, cursor->registers[0], cursor->draft->input);
    Term lock = own_cell(cursor, locks);
    write_when(cursor, is(lock, 0), lock, number(1));
    if (idioms_slip(cursor)) {
        cursor_assign(cursor, cursor->registers[0], cursor->draft->input);
    }
    use(cursor, own_cell(cursor, cursor->draft->array));
    write_when(cursor, NULL, lock, number(0));
}

static void write_reader_or_writer(Cursor *cursor) {
    Term readers = idioms_of(cursor)->readers;
    Term writer = idioms_of(cursor)->writer;
    if (draft_one_in(cursor->draft, 2)) {
        write_when(cursor,
                   term_and(is(writer, 0), idioms_slip(cursor) ? term_true() : is(readers, 0)),
                   writer, number(1));
        write_body(cursor);
        write_when(cursor, NULL, writer, number(0));
        return;
    }
    write_when(cursor, idioms_slip(cursor) ? NULL : is(writer, 0), readers,
               term_add(readers, number(1)));
    load(cursor, cursor->registers[1], some_place(cursor));
    idioms_add_failures(cursor);
    write_when(cursor, NULL, readers,
               idioms_slip(cursor) ? number(0) : term_add(readers, number(-1)));
}

static void write_ticket(Cursor *cursor) {
    Term next = cursor->draft->counter;
    Term index = cursor->registers[0];
    if (idioms_slip(cursor)) {
        cursor_assign(cursor, index, next);
        cursor_assign(cursor, next, term_add(index, number(1)));
    } else {
        exchange(cursor, index, next, term_add(next, number(1 + draft_pick(cursor->draft, 2))));
    }
    use(cursor, own_cell(cursor, cursor->draft->array));
}

static void write_ticket_lock(Cursor *cursor) {
    Term next = cursor->draft->counter;
    Term served = idioms_of(cursor)->readers;
    exchange(cursor, cursor->registers[0], next, term_add(next, number(1)));
    write_when(cursor, term_equal(served, cursor->registers[0]), cursor->registers[1], number(0));
    idioms_write_use(cursor);
    write_when(cursor, NULL, served, term_add(served, number(1 + idioms_slip(cursor))));
}

static void write_own_cell(Cursor *cursor) { use(cursor, own_cell(cursor, cursor->draft->array)); }

/* The first thread may raise the count for a child, which lowers it. */
static void write_share(Cursor *cursor) {
    Term alive = idioms_of(cursor)->readers;
    if (cursor->routine == 0 || idioms_slip(cursor)) {
        bool raises = draft_one_in(cursor->draft, 2);
        write_when(cursor, raises ? NULL : is(alive, 0), alive, term_add(alive, number(raises)));
    }
    write_body(cursor);
    if (cursor->routine != 0) {
        write_when(cursor, NULL, alive, term_add(alive, number(-1)));
    }
}

static void write_allocation(Cursor *cursor) {
    const Draft *draft = cursor->draft;
    Term link = term_select(idioms_of(cursor)->links, cursor->pointer);
    cursor_assign(cursor, cursor->pointer, draft->fresh);
    store(cursor, link, draft_one_in(draft, 3) ? cursor->pointer : draft->published);
    use(cursor, term_select(draft->heap, cursor->pointer));
    if (!draft_one_in(draft, 3)) {
        Term root = draft_one_in(draft, 3) ? term_select(idioms_of(cursor)->links, draft->published)
                                           : draft->published;
        write_when(cursor, NULL, root, draft_one_in(draft, 5) ? link : cursor->pointer);
    }
    if (draft_one_in(draft, 2)) {
        use(cursor, term_select(draft->heap, cursor->pointer));
    }
}

static void write_object(Cursor *cursor) {
    const Draft *draft = cursor->draft;
    unsigned kind = draft_pick(draft, 5);
    if (kind < 2) {
        write_allocation(cursor);
        return;
    }
    if (kind > 2) {
        cursor_assign(cursor, cursor->pointer, draft->published);
    }
    if (kind > 3) {
        load(cursor, cursor->pointer, term_select(idioms_of(cursor)->links, cursor->pointer));
    }
    use(cursor, term_select(draft->heap, cursor->pointer));
}

static void write_barrier(Cursor *cursor) {
    Term ready = cursor->draft->scalars[1];
    if (draft_one_in(cursor->draft, 2)) {
        write_when(cursor, is(ready, 1), cursor->registers[1], number(0));
        idioms_write_use(cursor);
    } else {
        idioms_write_use(cursor);
        write_when(cursor, NULL, ready, number(!idioms_slip(cursor)));
    }
}

static void write_round(Cursor *cursor, Term index, const void *context G_GNUC_UNUSED) {
    cursor_assign(cursor, cursor->registers[0], index);
    write_body(cursor);
}

static void write_loop(Cursor *cursor) { cursor_write_loop(cursor, write_round, NULL); }

void idioms_write_statement(Cursor *cursor) {
    static void (*const writers[IDIOM_KINDS])(Cursor *cursor) = {write_mutex,
                                                                 write_mutex,
                                                                 write_try,
                                                                 write_semaphore,
                                                                 write_cell_lock,
                                                                 write_cell_lock,
                                                                 write_reader_or_writer,
                                                                 write_ticket,
                                                                 write_ticket_lock,
                                                                 write_own_cell,
                                                                 write_share,
                                                                 write_object,
                                                                 write_object,
                                                                 write_barrier,
                                                                 write_loop,
                                                                 idioms_write_use};
    const Idioms *idioms = idioms_of(cursor);
    cursor->depth++;
    writers[idioms->kinds[draft_pick(cursor->draft, G_N_ELEMENTS(idioms->kinds))]](cursor);
    cursor->depth--;
}
