#include "shared/report/starts.h"

#include "shared/run/replay.h"

enum { MAX_STARTS = 16, MAX_VALUE_SIZE = 40 };

typedef struct {
    GString *text;
    const Program *program;
    const Schedule *schedule;
    GHashTable *used; /* the terms, with their owners, of the variables that were read or written */
    unsigned count;
} Starts;

static bool is_parameter(const Routine *routine, VariableId id) {
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        if (routine->parameters[i] == id) {
            return true;
        }
    }
    return false;
}

static bool starts_arbitrary(const Program *program, VariableId id) {
    const Variable *variable = program_variable(program, id);
    if (!variable->is_named_in_source || variable->initial != NULL) {
        return false;
    }
    return variable->kind == VARIABLE_LOCAL
               ? !is_parameter(program_routine(program, variable->routine), id)
               : variable->kind == VARIABLE_SHARED;
}

static bool is_first_use(Starts *starts, VariableId id, ThreadName thread) {
    const Program *program = starts->program;
    return starts_arbitrary(program, id) &&
           g_hash_table_add(starts->used, (void *)program_instantiate(
                                              program, program_term(program, id), thread));
}

/* NULL for an array that the schedule leaves open. */
static Term first_value(const Starts *starts, const Machine *machine, VariableId id,
                        ThreadName thread) {
    Term variable = program_term(starts->program, id);
    Number value = 0;
    if (machine_evaluate(machine, thread, variable, &value)) {
        return variable->sort == SORT_BOOLEAN ? term_boolean(value != 0) : term_integer(value);
    }
    for (uint32_t i = 0; i < starts->schedule->initial->len; i++) {
        const Binding *start = &g_array_index(starts->schedule->initial, Binding, i);
        if (start->variable == id && (start->owner == THREAD_NONE || start->owner == thread)) {
            return start->value;
        }
    }
    return NULL;
}

static void append_start(Starts *starts, const char *name, Term value) {
    if (value != NULL && term_size(value) <= MAX_VALUE_SIZE && starts->count++ < MAX_STARTS) {
        g_string_append_printf(starts->text,
                               "%s%s = ", starts->count == 1 ? "Not initialised: " : ", ", name);
        program_print_term(starts->text, starts->program, value);
    }
}

static void observe(const Machine *machine, const Move *move, void *context) {
    Starts *starts = context;
    const Step *step = program_step(starts->program, move->step);
    for (uint32_t i = 0; i < step->read_count; i++) {
        VariableId id = step->reads[i];
        const Variable *variable = program_variable(starts->program, id);
        /* Storing into an array reads it only in form. */
        bool is_store = sort_dimensions(variable->sort) > 0 && step_writes(step, id);
        if (is_first_use(starts, id, move->thread) && !is_store) {
            append_start(starts, variable->name, first_value(starts, machine, id, move->thread));
        }
    }
    for (uint32_t i = 0; i < step->write_count; i++) {
        is_first_use(starts, step->writes[i], move->thread);
    }
}

void starts_append(GString *text, const Program *program, const Schedule *schedule) {
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    Starts starts = {text, program, schedule, used, 0};
    replay(program, schedule, observe, &starts);
    if (starts.count > 0) {
        g_string_append(text, starts.count > MAX_STARTS ? ", ...\n" : "\n");
    }
}
