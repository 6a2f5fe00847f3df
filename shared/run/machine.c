#include "shared/run/machine.h"

static void free_value(gpointer value) {
    value_release(*(Value *)value);
    g_free(value);
}

static GHashTable *values_new(void) { return g_hash_table_new_full(NULL, NULL, NULL, free_value); }

static void put_value(GHashTable *values, gconstpointer key, Value value) {
    g_hash_table_insert(values, (gpointer)key, g_memdup2(&value, sizeof value));
}

static void free_thread(gpointer data) {
    Thread *thread = data;
    g_free(thread->id);
    g_hash_table_unref(thread->variables);
    g_hash_table_unref(thread->creations);
    g_free(thread);
}

static Value read_variable(Term variable, void *context) {
    Machine *machine = context;
    return machine_read(machine, machine->reader, variable->symbol.variable);
}

static void reserve_fresh_numbers(Machine *machine, const Schedule *schedule) {
    for (guint i = 0; i < schedule->inputs->len; i++) {
        Term value = g_array_index(schedule->inputs, Binding, i).value;
        if (value != NULL && term_is_constant(value) && value->value >= FIRST_FRESH) {
            number_set_add(machine->reserved, value->value);
        }
    }
}

Machine *machine_new(const Program *program, const Schedule *schedule) {
    Machine *machine = g_new(Machine, 1);
    *machine = (Machine){
        .program = program,
        .threads = g_hash_table_new_full(NULL, NULL, NULL, free_thread),
        .shared = values_new(),
        .inputs = values_new(),
        .initial = values_new(),
        .drawn = number_set_new(),
        .reserved = number_set_new(),
        .next_fresh = FIRST_FRESH,
        .evaluator = evaluator_new(read_variable, machine),
        .constants = evaluator_new(NULL, NULL),
    };
    reserve_fresh_numbers(machine, schedule);
    machine_start_thread(machine, THREAD_MAIN, 0, NULL);
    return machine;
}

void machine_free(Machine *machine) {
    evaluator_free(machine->evaluator);
    evaluator_free(machine->constants);
    g_hash_table_unref(machine->threads);
    g_hash_table_unref(machine->shared);
    g_hash_table_unref(machine->inputs);
    g_hash_table_unref(machine->initial);
    g_hash_table_unref(machine->drawn);
    g_hash_table_unref(machine->reserved);
    g_free(machine);
}

typedef struct {
    const Variable *variable;
    bool holds;
} RangeCheck;

static void check_range(Number number, void *context) {
    RangeCheck *check = context;
    check->holds &= sort_leaf(check->variable->sort) == SORT_BOOLEAN ||
                    (number >= check->variable->low && number <= check->variable->high);
}

static Value constant_value(const Machine *machine, Term term) {
    Value value = evaluator_run(machine->constants, term);
    evaluator_forget(machine->constants);
    return value;
}

/* Puts the binding's value into `values` under `key`, if it suits its variable. */
static const char *bind_value(Machine *machine, const Binding *binding, GHashTable *values,
                              gconstpointer key) {
    const Variable *variable = program_variable(machine->program, binding->variable);
    if (binding->value == NULL || binding->value->sort != variable->sort ||
        binding->value->variable_mask != 0) {
        return "a bound value has variables or the wrong sort";
    }
    Value value = constant_value(machine, binding->value);
    put_value(values, key, value);
    RangeCheck check = {variable, value.precision == VALUE_EXACT};
    value_visit_numbers(value, check_range, &check);
    if (!check.holds) {
        return "a bound value is out of its variable's range";
    }
    if (variable->kind == VARIABLE_FRESH &&
        (value.number < FIRST_FRESH || !number_set_add(machine->drawn, value.number))) {
        return "a number that is bound as fresh is not";
    }
    return NULL;
}

static Term owned_term(const Machine *machine, VariableId id, ThreadName owner) {
    const Variable *variable = program_variable(machine->program, id);
    Symbol symbol = {id, variable->kind == VARIABLE_LOCAL ? owner : THREAD_NONE, 0};
    return term_variable(symbol, variable->sort);
}

const char *machine_bind_initial(Machine *machine, const Binding *binding) {
    if (binding->variable >= machine->program->variables->len ||
        variable_is_input(program_variable(machine->program, binding->variable))) {
        return "an initial value is bound to what is no variable of the state";
    }
    return bind_value(machine, binding, machine->initial,
                      owned_term(machine, binding->variable, binding->owner));
}

const char *machine_bind_input(Machine *machine, const Binding *binding) {
    if (binding->variable >= machine->program->variables->len ||
        !variable_is_input(program_variable(machine->program, binding->variable))) {
        return "a move binds what is no input";
    }
    return bind_value(machine, binding, machine->inputs, GUINT_TO_POINTER(binding->variable));
}

void machine_forget_inputs(Machine *machine) {
    evaluator_forget(machine->evaluator);
    g_hash_table_remove_all(machine->inputs);
}

Thread *machine_thread(const Machine *machine, ThreadName name) {
    return g_hash_table_lookup(machine->threads, GUINT_TO_POINTER(name));
}

static void list_thread(gpointer name G_GNUC_UNUSED, gpointer thread, gpointer list) {
    g_ptr_array_add(list, thread);
}

GPtrArray *machine_threads(const Machine *machine) {
    GPtrArray *threads = g_ptr_array_new();
    g_hash_table_foreach(machine->threads, list_thread, threads);
    return threads;
}

bool machine_is_atomic(const Machine *machine, const Thread *thread) {
    return program_location(machine->program, thread->location)->kind == LOCATION_ATOMIC;
}

Thread *machine_start_thread(Machine *machine, ThreadName name, RoutineId routine, char *id) {
    Thread *thread = g_new(Thread, 1);
    *thread = (Thread){.name = name,
                       .location = program_routine(machine->program, routine)->entry,
                       .id = id,
                       .variables = values_new(),
                       .creations = g_hash_table_new(NULL, NULL)};
    g_hash_table_insert(machine->threads, GUINT_TO_POINTER(name), thread);
    machine->atomic_count += machine_is_atomic(machine, thread);
    return thread;
}

void machine_move_thread(Machine *machine, Thread *thread, LocationId location) {
    machine->atomic_count -= machine_is_atomic(machine, thread);
    thread->location = location;
    machine->atomic_count += machine_is_atomic(machine, thread);
}

static Value draw_fresh(Machine *machine) {
    while (number_set_has(machine->reserved, machine->next_fresh) ||
           !number_set_add(machine->drawn, machine->next_fresh)) {
        machine->next_fresh++;
    }
    return value_of_number(machine->next_fresh++);
}

static Value nearest_to_zero(const Variable *variable) {
    bool is_boolean = sort_leaf(variable->sort) == SORT_BOOLEAN;
    Value value = value_of_number(is_boolean ? 0 : CLAMP(0, variable->low, variable->high));
    for (unsigned i = 0; i < sort_dimensions(variable->sort); i++) {
        value = value_filled(value);
    }
    return value;
}

static Value first_value(Machine *machine, const Thread *thread, VariableId id) {
    const Variable *variable = program_variable(machine->program, id);
    if (variable_is_input(variable)) {
        return variable->kind == VARIABLE_FRESH ? draw_fresh(machine) : nearest_to_zero(variable);
    }
    if (variable->initial != NULL) {
        return constant_value(machine, variable->initial);
    }
    const Value *bound = g_hash_table_lookup(
        machine->initial, owned_term(machine, id, thread != NULL ? thread->name : THREAD_NONE));
    return bound != NULL ? value_retain(*bound) : nearest_to_zero(variable);
}

static GHashTable *home_of(const Machine *machine, const Thread *thread, VariableId variable) {
    switch (program_variable(machine->program, variable)->kind) {
    case VARIABLE_SHARED: return machine->shared;
    case VARIABLE_LOCAL: return thread->variables;
    default: return machine->inputs;
    }
}

Value machine_read(Machine *machine, Thread *thread, VariableId variable) {
    GHashTable *home = home_of(machine, thread, variable);
    const Value *present = g_hash_table_lookup(home, GUINT_TO_POINTER(variable));
    if (present != NULL) {
        return *present;
    }
    Value value = first_value(machine, thread, variable);
    put_value(home, GUINT_TO_POINTER(variable), value);
    return value;
}

void machine_write(Machine *machine, Thread *thread, VariableId variable, Value value) {
    evaluator_forget(machine->evaluator);
    put_value(home_of(machine, thread, variable), GUINT_TO_POINTER(variable), value);
}

Value machine_value(Machine *machine, Thread *thread, Term term) {
    if (machine->reader != thread) {
        evaluator_forget(machine->evaluator);
        machine->reader = thread;
    }
    return evaluator_run(machine->evaluator, term);
}

/* A note may mention what no step does, and what was never checked. */
static void check_readable(Term term, void *context) {
    const Program **program = context;
    if (*program != NULL && term->kind == TERM_VARIABLE &&
        (term->symbol.variable >= (*program)->variables->len ||
         program_variable(*program, term->symbol.variable)->sort != term->sort)) {
        *program = NULL;
    }
}

bool machine_evaluate(const Machine *machine, ThreadName thread, Term term, Number *value) {
    Thread *reader = machine_thread(machine, thread);
    const Program *program = machine->program;
    term_walk(term, NULL, check_readable, (void *)&program);
    if (reader == NULL || program == NULL) {
        return false;
    }
    /* Reading only fills in values that were already determined. */
    Value result = machine_value((Machine *)machine, reader, term);
    *value = result.number;
    value_release(result);
    return result.precision == VALUE_EXACT && sort_dimensions(term->sort) == 0;
}
