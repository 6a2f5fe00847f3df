/* The oracle's breadth-first search. */
#include <assert.h>
#include <string.h>

#include "tests/support/oracle_state.h"

enum { MAX_VALUES = 16 };

static guint compute_hash(const State *state) {
    uint64_t hash = 0;
    for (size_t offset = offsetof(State, drawn); offset < state->size; offset += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)state + offset, sizeof word);
        hash = ((hash << 7U) | (hash >> 57U)) + word;
    }
    return (guint)((hash * UINT64_C(0x9E3779B97F4A7C15)) >> 32U);
}

static guint state_hash(gconstpointer key) { return ((const State *)key)->hash; }

static gboolean state_equal(gconstpointer left, gconstpointer right) {
    const State *first = left;
    const State *second = right;
    return first->size == second->size &&
           memcmp(&first->drawn, &second->drawn, first->size - offsetof(State, drawn)) == 0;
}

static State *successor(const State *state, const OracleMove *move) {
    State *next = g_memdup2(state, state->size);
    next->parent = state;
    next->arrival = *move;
    return next;
}

static void add_state(Oracle *oracle, State *state) {
    state->hash = compute_hash(state);
    if (g_hash_table_contains(oracle->seen, state)) {
        g_free(state);
    } else {
        g_hash_table_add(oracle->seen, state);
        g_ptr_array_add(oracle->states, state);
    }
}

static size_t slot_of(const Oracle *oracle, uint32_t thread, VariableId variable) {
    bool is_shared = program_variable(oracle->program, variable)->kind == VARIABLE_SHARED;
    return oracle->slots[variable] +
           (is_shared ? 0 : oracle->shared_count + thread * oracle->local_count);
}

typedef struct {
    const Oracle *oracle;
    const State *state;
    const OracleMove *move;
} Reading;

static Term read_variable(Term variable, void *context) {
    const Reading *reading = context;
    for (uint32_t i = 0; i < reading->move->binding_count; i++) {
        if (reading->move->bindings[i].variable == variable->symbol.variable) {
            return reading->move->bindings[i].value;
        }
    }
    return reading->state
        ->values[slot_of(reading->oracle, reading->move->thread, variable->symbol.variable)];
}

Term oracle_evaluate(const Oracle *oracle, const State *state, const OracleMove *move, Term term) {
    if (term_is_constant(term)) {
        return term;
    }
    Term value = term_substitute(term, read_variable, &(Reading){oracle, state, move});
    assert(term_is_constant(value) || sort_dimensions(value->sort) > 0);
    return value;
}

static void assign(Oracle *oracle, State *state, uint32_t thread, VariableId id, Term value) {
    const Variable *variable = program_variable(oracle->program, id);
    oracle->answer->breaks_range |= variable->sort == SORT_INTEGER &&
                                    (value->value < variable->low || value->value > variable->high);
    state->values[slot_of(oracle, thread, id)] = value;
}

static State *with_new_thread(const Oracle *oracle, State *state, RoutineId routine) {
    size_t added = oracle->local_count * sizeof(Term);
    state = g_realloc(state, state->size + added);
    memset((char *)state + state->size, 0, added);
    state->size += added;
    uint32_t thread = state->thread_count++;
    state->threads[thread].location = program_routine(oracle->program, routine)->entry;
    for (VariableId id = 0; id < oracle->program->variables->len; id++) {
        const Variable *variable = program_variable(oracle->program, id);
        if ((variable->kind == VARIABLE_LOCAL && variable->routine == routine) ||
            (variable->kind == VARIABLE_SHARED && thread == 0)) {
            state->values[slot_of(oracle, thread, id)] = variable->initial;
        }
    }
    return state;
}

static const Location *location_of(const Oracle *oracle, const State *state, uint32_t thread) {
    static const Location gone = {.kind = LOCATION_STOPPED};
    LocationId id = state->threads[thread].location;
    return id == NO_ID ? &gone : program_location(oracle->program, id);
}

static const Routine *routine_of(const Oracle *oracle, const State *state, uint32_t thread) {
    return program_routine(oracle->program, location_of(oracle, state, thread)->routine);
}

bool oracle_is_atomic(const Oracle *oracle, const State *state, uint32_t thread) {
    return location_of(oracle, state, thread)->kind == LOCATION_ATOMIC;
}

uint32_t oracle_atomic_count(const Oracle *oracle, const State *state) {
    uint32_t count = 0;
    for (uint32_t thread = 0; thread < state->thread_count; thread++) {
        count += oracle_is_atomic(oracle, state, thread);
    }
    return count;
}

bool oracle_can_join(const Oracle *oracle, const State *state, const OracleMove *move) {
    const Step *join = program_step(oracle->program, move->step);
    const OracleThread *joined = &state->threads[move->joined];
    const Routine *routine = routine_of(oracle, state, move->joined);
    bool matches = move->joined != 0 &&
                   location_of(oracle, state, move->joined)->kind == LOCATION_FINISHED &&
                   joined->id_length == join->thread_id_length &&
                   (join->result_count == 0 || join->result_count == routine->result_count);
    for (uint32_t i = 0; matches && i < join->thread_id_length; i++) {
        matches = joined->id[i] == oracle_evaluate(oracle, state, move, join->thread_id[i]);
    }
    for (uint32_t i = 0; matches && i < join->result_count; i++) {
        matches = program_variable(oracle->program, join->results[i])->sort ==
                  program_variable(oracle->program, routine->results[i])->sort;
    }
    return matches;
}

static State *take_create(Oracle *oracle, State *next, const Step *step) {
    uint32_t child = next->thread_count;
    next = with_new_thread(oracle, next, step->started);
    next->threads[child].id_length = step->thread_id_length;
    for (uint32_t i = 0; i < step->thread_id_length; i++) {
        next->threads[child].id[i] =
            oracle_evaluate(oracle, next->parent, &next->arrival, step->thread_id[i]);
    }
    for (uint32_t i = 0; i < step->argument_count; i++) {
        assign(oracle, next, child, routine_of(oracle, next, child)->parameters[i],
               oracle_evaluate(oracle, next->parent, &next->arrival, step->arguments[i]));
    }
    return next;
}

static void take_join(Oracle *oracle, State *next, const Step *step) {
    uint32_t joined = next->arrival.joined;
    for (uint32_t i = 0; i < step->result_count; i++) {
        VariableId result = routine_of(oracle, next, joined)->results[i];
        assign(oracle, next, next->arrival.thread, step->results[i],
               next->values[slot_of(oracle, joined, result)]);
    }
    next->threads[joined] = (OracleThread){.location = NO_ID};
    memset((void *)&next->values[oracle->shared_count + joined * oracle->local_count], 0,
           oracle->local_count * sizeof(Term));
}

static void take(Oracle *oracle, const State *state, const OracleMove *move, uint32_t drawn) {
    const Step *step = program_step(oracle->program, move->step);
    if (step->kind == STEP_CREATE &&
        (state->thread_count == MAX_THREADS || step->thread_id_length > MAX_ID_PARTS)) {
        oracle->answer->is_complete = false;
        return;
    }
    State *next = successor(state, move);
    next->drawn = drawn;
    if (step->kind == STEP_CREATE) {
        next = take_create(oracle, next, step);
    } else if (step->kind == STEP_JOIN) {
        take_join(oracle, next, step);
    }
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        assign(oracle, next, move->thread, step->assignments[i].variable,
               oracle_evaluate(oracle, state, move, step->assignments[i].value));
    }
    next->threads[move->thread].location = step->to;
    add_state(oracle, next);
}

static void try_move(Oracle *oracle, const State *state, OracleMove move, uint32_t drawn) {
    const Step *step = program_step(oracle->program, move.step);
    if (term_is_false(oracle_evaluate(oracle, state, &move, step->guard)) ||
        term_is_false(oracle_evaluate(oracle, state, &move, step->defined))) {
        return;
    }
    if (step_is_probe(step)) {
        g_array_append_val(oracle->probes, move);
    } else if (step->kind != STEP_JOIN) {
        take(oracle, state, &move, drawn);
    } else {
        for (move.joined = 0; move.joined < state->thread_count; move.joined++) {
            if (oracle_can_join(oracle, state, &move)) {
                take(oracle, state, &move, drawn);
            }
        }
    }
}

/* The values that a variable may start with are numbered; NULL after the last. */
static Term arbitrary_value(Oracle *oracle, const Variable *variable, uint32_t number) {
    bool is_boolean = sort_leaf(variable->sort) == SORT_BOOLEAN;
    if (sort_dimensions(variable->sort) > 1 ||
        (!is_boolean && (variable->low == NUMBER_MIN || variable->high == NUMBER_MAX ||
                         variable->high - variable->low >= MAX_VALUES))) {
        oracle->answer->is_complete = false;
        return NULL;
    }
    uint32_t count = is_boolean ? 2 : (uint32_t)(variable->high - variable->low + 1);
    Term value = NULL;
    for (int cell = 0; cell < (sort_dimensions(variable->sort) == 0 ? 1 : ORACLE_CELLS); cell++) {
        Term leaf = is_boolean ? term_boolean(number % count != 0)
                               : term_integer(variable->low + number % count);
        number /= count;
        if (sort_dimensions(variable->sort) == 0) {
            value = leaf;
        } else {
            value = cell == 0 ? term_filled(leaf) : term_store(value, term_integer(cell), leaf);
        }
    }
    return number == 0 ? value : NULL;
}

/* Tries the move with all values of the inputs among the step's reads from `read` on. */
static void try_inputs(Oracle *oracle, const State *state, OracleMove move, uint32_t read,
                       uint32_t drawn) {
    const Step *step = program_step(oracle->program, move.step);
    while (read < step->read_count &&
           !variable_is_input(program_variable(oracle->program, step->reads[read]))) {
        read++;
    }
    if (read == step->read_count) {
        try_move(oracle, state, move, drawn);
        return;
    }
    if (move.binding_count == MAX_INPUTS) {
        oracle->answer->is_complete = false;
        return;
    }
    const Variable *input = program_variable(oracle->program, step->reads[read]);
    Binding *binding = &move.bindings[move.binding_count++];
    *binding = (Binding){step->reads[read], THREAD_NONE, term_integer(FIRST_FRESH + drawn), NULL};
    if (input->kind == VARIABLE_FRESH) {
        try_inputs(oracle, state, move, read + 1, drawn + 1);
        return;
    }
    for (uint32_t i = 0; (binding->value = arbitrary_value(oracle, input, i)) != NULL; i++) {
        try_inputs(oracle, state, move, read + 1, drawn);
    }
}

/* If one of the variables has no value yet, adds a state for each that it may have. */
static bool choose_start(Oracle *oracle, const State *state, uint32_t thread,
                         const VariableId *variables, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const Variable *variable = program_variable(oracle->program, variables[i]);
        if (variable_is_input(variable) ||
            state->values[slot_of(oracle, thread, variables[i])] != NULL) {
            continue;
        }
        Term value = NULL;
        for (uint32_t n = 0; (value = arbitrary_value(oracle, variable, n)) != NULL; n++) {
            State *next = successor(
                state,
                &(OracleMove){thread, NO_ID, 0, 1, {{variables[i], THREAD_NONE, value, NULL}}});
            assign(oracle, next, thread, variables[i], value);
            add_state(oracle, next);
        }
        return true;
    }
    return false;
}

/* Arbitrary starts are chosen when a thread is first about to read them. */
static bool choose_any_start(Oracle *oracle, const State *state) {
    bool has_chosen = false;
    for (uint32_t thread = 0; !has_chosen && thread < state->thread_count; thread++) {
        const Location *location = location_of(oracle, state, thread);
        const Routine *routine = routine_of(oracle, state, thread);
        has_chosen = location->kind == LOCATION_FINISHED &&
                     choose_start(oracle, state, thread, routine->results, routine->result_count);
        for (uint32_t i = 0; !has_chosen && i < location->step_count; i++) {
            const Step *step = program_step(oracle->program, location->first_step + i);
            has_chosen = choose_start(oracle, state, thread, step->reads, step->read_count);
        }
    }
    return has_chosen;
}

static void expand(Oracle *oracle, const State *state) {
    if (choose_any_start(oracle, state)) {
        return;
    }
    g_array_set_size(oracle->probes, 0);
    uint32_t atomic_count = oracle_atomic_count(oracle, state);
    for (uint32_t thread = 0; thread < state->thread_count; thread++) {
        const Location *location = location_of(oracle, state, thread);
        bool is_shut_out = atomic_count > (location->kind == LOCATION_ATOMIC ? 1U : 0U);
        for (StepId id = location->first_step; id < location->first_step + location->step_count;
             id++) {
            if (!is_shut_out || program_step(oracle->program, id)->kind == STEP_ACCESS) {
                try_inputs(oracle, state, (OracleMove){.thread = thread, .step = id}, 0,
                           state->drawn);
            }
        }
    }
    oracle_judge(oracle, state);
}

static void lay_out(Oracle *oracle) {
    const Program *program = oracle->program;
    g_autofree uint32_t *local_counts = g_new0(uint32_t, program->routines->len);
    for (VariableId id = 0; id < program->variables->len; id++) {
        const Variable *variable = program_variable(program, id);
        if (variable->kind == VARIABLE_SHARED) {
            oracle->slots[id] = oracle->shared_count++;
        } else if (variable->kind == VARIABLE_LOCAL) {
            oracle->slots[id] = local_counts[variable->routine]++;
            oracle->local_count = MAX(oracle->local_count, local_counts[variable->routine]);
        }
    }
}

OracleAnswer *oracle_decide(const Program *program, uint32_t max_states) {
    assert((program->properties & PROPERTY_VALID_MEMTRACK) == 0);
    OracleAnswer *answer = g_new(OracleAnswer, 1);
    *answer = (OracleAnswer){.is_complete = true,
                             .hits = g_new0(uint32_t, program->steps->len),
                             .rivals = g_new0(StepId, program->steps->len)};
    g_autofree uint32_t *slots = g_new0(uint32_t, program->variables->len);
    g_autoptr(GHashTable) seen = g_hash_table_new(state_hash, state_equal);
    g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) probes = g_array_new(FALSE, FALSE, sizeof(OracleMove));
    Oracle oracle = {program, slots, 0, 0, seen, states, probes, answer};
    lay_out(&oracle);

    size_t size = sizeof(State) + oracle.shared_count * sizeof(Term);
    State *empty = g_malloc0(size);
    empty->size = size;
    add_state(&oracle, with_new_thread(&oracle, empty, 0));
    for (guint next = 0; answer->is_complete && next < states->len; next++) {
        expand(&oracle, g_ptr_array_index(states, next));
        answer->is_complete &= states->len <= max_states;
    }
    answer->state_count = states->len;
    return answer;
}

void oracle_answer_free(OracleAnswer *answer) {
    if (answer != NULL) {
        g_free(answer->hits);
        g_free(answer->rivals);
        schedule_free(answer->counterexample);
        g_free(answer);
    }
}
