/* Random statements. Each random choice is a C statement of its own, because the order in which
 * arguments are evaluated differs between compilers. */
#include "tests/support/draft.h"
#include "tests/support/oracle.h"

enum { MAX_DEPTH = 2, REGION_SCALARS = 0, REGION_ARRAY, REGION_HEAP };

Term cursor_add_local(const Cursor *cursor, const char *name, Number high, Term initial) {
    Program *program = cursor->draft->program;
    Variable local = {.name = name,
                      .kind = VARIABLE_LOCAL,
                      .routine = cursor->routine,
                      .high = high,
                      .initial = initial,
                      .is_named_in_source = true};
    return program_term(program, program_add_variable(program, &local));
}

LocationId cursor_add_location(const Cursor *cursor) {
    return program_add_location(cursor->draft->program, cursor->routine,
                                cursor->is_atomic ? LOCATION_ATOMIC : LOCATION_PLAIN);
}

static void add_step(const Cursor *cursor, Step step) {
    step.from = cursor->at;
    step.position = (Position){"generated", cursor->at + 1, 1};
    program_add_step(cursor->draft->program, &step);
}

void cursor_step(Cursor *cursor, Step step, LocationId to) {
    step.to = to != NO_ID ? to : cursor_add_location(cursor);
    add_step(cursor, step);
    cursor->at = step.to;
}

static void guarded_assign(Cursor *cursor, Step step, Term variable, Term value) {
    step.assignments = &(Assignment){variable->symbol.variable, value};
    step.assignment_count = 1;
    cursor_step(cursor, step, NO_ID);
}

void cursor_assign(Cursor *cursor, Term variable, Term value) {
    guarded_assign(cursor, (Step){0}, variable, value);
}

static Term some_constant(const Cursor *cursor) {
    return term_integer(draft_pick(cursor->draft, GREATEST_VALUE));
}

static Term some_scalar(const Cursor *cursor) {
    return cursor->draft->scalars[draft_pick(cursor->draft, cursor->draft->scalar_count)];
}

static Term some_register(const Cursor *cursor) {
    return cursor->registers[draft_pick(cursor->draft, REGISTER_COUNT)];
}

static Term some_index(const Cursor *cursor) {
    Term index = draft_one_in(cursor->draft, 2) ? some_register(cursor) : some_constant(cursor);
    return term_mod(index, term_integer(ORACLE_CELLS));
}

static Term some_variable(const Cursor *cursor) {
    return draft_one_in(cursor->draft, 3) ? some_register(cursor) : some_scalar(cursor);
}

static Term in_range(Term term) { return term_wrap(term, 2, false); }

static Term some_condition(const Cursor *cursor) {
    const Draft *draft = cursor->draft;
    Term left = some_variable(cursor);
    Term right = draft_one_in(draft, 4) ? some_variable(cursor) : some_constant(cursor);
    switch (draft_pick(draft, 6)) {
    case 0: return term_at_most(left, right);
    case 1: return term_less(right, left);
    case 2: return term_not(term_equal(left, right));
    case 3: return draft_one_in(draft, 2) ? draft->flag : term_not(draft->flag);
    default: return term_equal(left, right);
    }
}

static Term some_value(const Cursor *cursor) {
    const Draft *draft = cursor->draft;
    Term first = some_variable(cursor);
    Term second = some_variable(cursor);
    switch (draft_pick(draft, 10)) {
    case 0: return in_range(term_add(first, second));
    case 1: return in_range(term_add(first, first)); /* even, whatever it reads */
    case 2: return term_mod(term_add(first, term_integer(1)), term_integer(GREATEST_VALUE));
    case 3: return term_choice(some_condition(cursor), first, second);
    case 4:
    case 5: return draft_has(draft, WITH_INPUTS) ? draft->input : first;
    case 6: return first;
    default: return term_integer(1 + draft_pick(draft, GREATEST_VALUE));
    }
}

static Term some_observation(const Cursor *cursor) {
    const Draft *draft = cursor->draft;
    unsigned kind = draft_pick(draft, 8);
    Term observed = some_variable(cursor);
    if (kind == 0 && draft_has(draft, WITH_ARRAYS)) {
        observed = term_select(draft->array, some_index(cursor));
    } else if (kind == 1 && draft_has(draft, WITH_OBJECTS)) {
        observed =
            term_select(draft->heap, draft_one_in(draft, 2) ? draft->published : cursor->pointer);
    } else if (kind <= 2 && draft_has(draft, WITH_COUNTER)) {
        observed = draft->counter;
    } else if (kind == 3) {
        return some_condition(cursor);
    }
    return term_equal(observed, term_integer(draft_pick(draft, GREATEST_VALUE + 1)));
}

void cursor_add_failure(const Cursor *cursor) {
    const Draft *draft = cursor->draft;
    Step probe = {.kind = STEP_FAIL, .violated = PROPERTY_UNREACH_CALL, .message = "an assertion"};
    probe.guard = some_observation(cursor);
    for (unsigned more = draft_pick(draft, 3); more > 0; more--) {
        probe.guard = term_and(probe.guard, some_observation(cursor));
    }
    if (draft_has(draft, WITH_UNDEFINED) && draft_one_in(draft, 4)) {
        probe.defined = some_condition(cursor);
    }
    add_step(cursor, probe);
}

/* Its terms are local, so it means the same before and inside another thread's atomic section. */
static void add_access(const Cursor *cursor, uint32_t region, Term object, Term offset,
                       bool is_write) {
    if (draft_has(cursor->draft, WITH_RACES)) {
        Access access = {region, object, offset, term_integer(1), is_write, cursor->is_atomic};
        add_step(cursor, (Step){.kind = STEP_ACCESS, .access = access, .message = "a cell"});
    }
}

static void add_scalar_access(const Cursor *cursor, Term scalar, bool is_write) {
    add_access(cursor, REGION_SCALARS, term_integer(1 + scalar->symbol.variable), term_integer(0),
               is_write);
}

static void write_load(Cursor *cursor) {
    Term scalar = some_scalar(cursor);
    add_scalar_access(cursor, scalar, false);
    cursor_assign(cursor, some_register(cursor), scalar);
}

static void write_store(Cursor *cursor) {
    Term scalar = some_scalar(cursor);
    add_scalar_access(cursor, scalar, true);
    cursor_assign(cursor, scalar, some_value(cursor));
}

/* Two of these commute, though they write the same variable. */
static void write_increment(Cursor *cursor) {
    Term scalar = some_scalar(cursor);
    add_scalar_access(cursor, scalar, true);
    Term sum = term_add(scalar, term_integer(1));
    if (draft_has(cursor->draft, WITH_UNDEFINED)) {
        guarded_assign(cursor, (Step){.defined = term_at_most(sum, term_integer(GREATEST_VALUE))},
                       scalar, sum);
    } else {
        cursor_assign(cursor, scalar, in_range(sum));
    }
}

static void write_exchange(Cursor *cursor) {
    Term scalar = some_scalar(cursor);
    Term local = some_register(cursor);
    Assignment both[] = {{scalar->symbol.variable, some_value(cursor)},
                         {local->symbol.variable, scalar}};
    cursor_step(cursor, (Step){.assignments = both, .assignment_count = 2}, NO_ID);
}

static void write_flag(Cursor *cursor) {
    cursor_assign(cursor, cursor->draft->flag,
                  draft_one_in(cursor->draft, 2) ? term_true() : some_condition(cursor));
}

static void write_count(Cursor *cursor) {
    const Draft *draft = cursor->draft;
    Term amount = draft_one_in(draft, 3) ? some_variable(cursor)
                                         : term_integer((int)draft_pick(draft, 4) - 1);
    cursor_assign(cursor, draft->counter,
                  cursor->is_spinning ? amount : term_add(draft->counter, amount));
}

static void write_cell(Cursor *cursor, Term array, Term index, uint32_t region) {
    bool is_write = !draft_one_in(cursor->draft, 3);
    bool is_heap = region == REGION_HEAP;
    add_access(cursor, region, is_heap ? index : term_integer(SCALAR_COUNT + 1),
               is_heap ? term_integer(0) : index, is_write);
    if (is_write) {
        cursor_assign(cursor, array, term_store(array, index, some_value(cursor)));
    } else {
        cursor_assign(cursor, some_register(cursor), term_select(array, index));
    }
}

/* These commute where their indices differ. */
static void write_array_use(Cursor *cursor) {
    write_cell(cursor, cursor->draft->array, some_index(cursor), REGION_ARRAY);
}

static void write_object_use(Cursor *cursor) {
    const Draft *draft = cursor->draft;
    bool allocates = !cursor->is_spinning && draft_one_in(draft, 2);
    cursor_assign(cursor, cursor->pointer, allocates ? draft->fresh : draft->published);
    if (allocates && draft_one_in(draft, 2)) {
        cursor_assign(cursor, draft->published, cursor->pointer);
    }
    write_cell(cursor, draft->heap, cursor->pointer, REGION_HEAP);
}

static void write_assumption(Cursor *cursor) {
    Term condition = some_condition(cursor);
    if (!cursor->is_atomic && draft_one_in(cursor->draft, 2)) {
        add_step(
            cursor,
            (Step){.kind = STEP_BLOCKED, .guard = term_not(condition), .message = "a condition"});
    }
    bool is_undefined = draft_has(cursor->draft, WITH_UNDEFINED) && draft_one_in(cursor->draft, 3);
    cursor_step(cursor, is_undefined ? (Step){.defined = condition} : (Step){.guard = condition},
                NO_ID);
}

static void write_block(Cursor *cursor) {
    cursor->depth++;
    cursor_write_statements(cursor, 1 + draft_pick(cursor->draft, 2));
    cursor->depth--;
}

static void write_branch(Cursor *cursor) {
    bool is_free = draft_one_in(cursor->draft, 6);
    Term condition = some_condition(cursor);
    Cursor other = *cursor;
    cursor_step(cursor, (Step){.guard = is_free ? NULL : condition}, NO_ID);
    write_block(cursor);
    cursor_step(&other, (Step){.guard = is_free ? NULL : term_not(condition)}, NO_ID);
    if (draft_one_in(cursor->draft, 2)) {
        write_block(&other);
    }
    cursor_step(&other, (Step){0}, cursor->at);
}

static void write_stop(Cursor *cursor) {
    Term condition = some_condition(cursor);
    Cursor stopping = *cursor;
    cursor_step(&stopping, (Step){.guard = condition},
                program_add_location(cursor->draft->program, cursor->routine, LOCATION_STOPPED));
    cursor_step(cursor, (Step){.guard = term_not(condition)}, NO_ID);
}

static void write_locked(Cursor *cursor) {
    unsigned which = draft_one_in(cursor->draft, 4) ? 1 : 0;
    which ^= (cursor->held_locks >> which) & 1U;
    Term lock = cursor->draft->locks[which];
    Term is_free = term_equal(lock, term_integer(0));
    add_step(cursor, (Step){.kind = STEP_BLOCKED, .guard = term_not(is_free), .message = "a lock"});
    guarded_assign(cursor, (Step){.guard = is_free}, lock, term_integer(1));
    cursor->held_locks ^= 1U << which;
    write_block(cursor);
    cursor->held_locks ^= 1U << which;
    if (!draft_one_in(cursor->draft, 12)) {
        cursor_assign(cursor, lock, term_integer(0));
    }
}

static void write_atomic(Cursor *cursor) {
    cursor->is_atomic = true;
    cursor_step(cursor, (Step){0}, NO_ID);
    write_block(cursor);
    cursor_write_statements(cursor, 1);
    cursor->is_atomic = false;
    cursor_step(cursor, (Step){0}, NO_ID);
}

void cursor_write_loop(Cursor *cursor, LoopBody body, const void *context) {
    Term rounds = term_integer(2);
    Term index = cursor_add_local(cursor, "i", rounds->value, term_integer(0));
    cursor_assign(cursor, index, term_integer(0));
    Cursor inside = *cursor;
    cursor_step(&inside, (Step){.guard = term_less(index, rounds)}, NO_ID);
    body(&inside, index, context);
    Assignment next = {index->symbol.variable, term_add(index, term_integer(1))};
    cursor_step(&inside, (Step){.assignments = &next, .assignment_count = 1}, cursor->at);
    cursor_step(cursor, (Step){.guard = term_at_most(rounds, index)}, NO_ID);
}

static void write_loop_body(Cursor *cursor, Term index, const void *context G_GNUC_UNUSED) {
    if (draft_one_in(cursor->draft, 3)) {
        cursor_assign(cursor, some_register(cursor), index);
    }
    write_block(cursor);
}

static void write_counted_loop(Cursor *cursor) { cursor_write_loop(cursor, write_loop_body, NULL); }

static void write_spin(Cursor *cursor) {
    Term condition = draft_one_in(cursor->draft, 3) ? term_true() : some_condition(cursor);
    cursor_step(cursor, (Step){0}, NO_ID);
    Cursor inside = *cursor;
    inside.is_spinning = true;
    if (!draft_one_in(cursor->draft, 3)) {
        cursor_step(&inside, (Step){.guard = condition}, NO_ID);
        write_block(&inside);
    }
    cursor_step(&inside, (Step){.guard = inside.at == cursor->at ? condition : NULL}, cursor->at);
    cursor_step(cursor, (Step){.guard = term_not(condition)}, NO_ID);
}

typedef struct {
    void (*write)(Cursor *cursor);
    unsigned feature; /* 0 if it needs none */
    unsigned weight;
    bool has_block;
    bool is_barred_in_atomic;
} StatementKind;

static const StatementKind statement_kinds[] = {
    {write_load, 0, 3, false, false},
    {write_store, 0, 4, false, false},
    {write_increment, 0, 3, false, false},
    {write_exchange, 0, 1, false, false},
    {write_flag, 0, 1, false, false},
    {write_count, WITH_COUNTER, 4, false, false},
    {write_array_use, WITH_ARRAYS, 5, false, false},
    {write_object_use, WITH_OBJECTS, 3, false, false},
    {write_assumption, WITH_ASSUMPTIONS, 2, false, false},
    {write_stop, WITH_STOPS, 1, false, false},
    {write_branch, 0, 2, true, false},
    {write_locked, WITH_LOCKS, 10, true, true},
    {write_atomic, WITH_ATOMICS, 4, true, true},
    {write_counted_loop, WITH_LOOPS, 3, true, false},
    {write_spin, WITH_SPINNING, 3, true, false},
};

static bool is_allowed(const Cursor *cursor, const StatementKind *kind) {
    return (kind->feature & ~cursor->draft->features) == 0 &&
           !(kind->has_block && cursor->depth >= MAX_DEPTH) &&
           !(kind->is_barred_in_atomic && cursor->is_atomic);
}

void cursor_write_statements(Cursor *cursor, unsigned count) {
    enum { MAX_WEIGHT = 10 };
    while (count > 0) {
        const StatementKind *kind =
            &statement_kinds[draft_pick(cursor->draft, G_N_ELEMENTS(statement_kinds))];
        if (is_allowed(cursor, kind) && draft_pick(cursor->draft, MAX_WEIGHT) < kind->weight) {
            kind->write(cursor);
            if (draft_one_in(cursor->draft, 2)) {
                cursor_add_failure(cursor);
            }
            count--;
        }
    }
}
