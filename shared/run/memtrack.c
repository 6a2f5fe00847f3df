/* Whether a state has lost the last pointer to a live block. */
#include "shared/run/machine.h"

typedef struct {
    Value value;
    VariableRole role;
    int32_t object;
} Holder;

typedef struct {
    GArray *holders;     /* Holder: every copy of a variable that has a role */
    GHashTable *reached; /* a set of numbers */
    GArray *queue;       /* Number */
    bool has_lost_block;
} Marking;

static void add_holder(Marking *marking, Machine *machine, Thread *thread, VariableId id) {
    const Variable *variable = program_variable(machine->program, id);
    Holder holder = {machine_read(machine, thread, id), variable->role, variable->object};
    g_array_append_val(marking->holders, holder);
}

static void find_holders(Marking *marking, Machine *machine) {
    const Program *program = machine->program;
    g_autoptr(GPtrArray) threads = machine_threads(machine);
    for (VariableId id = 0; id < program->variables->len; id++) {
        const Variable *variable = program_variable(program, id);
        if (variable->role != ROLE_NONE && variable->kind == VARIABLE_SHARED) {
            add_holder(marking, machine, NULL, id);
        } else if (variable->role != ROLE_NONE && variable->kind == VARIABLE_LOCAL) {
            for (guint i = 0; i < threads->len; i++) {
                Thread *thread = g_ptr_array_index(threads, i);
                if (program_location(program, thread->location)->routine == variable->routine) {
                    add_holder(marking, machine, thread, id);
                }
            }
        }
    }
}

static void reach(Number object, void *context) {
    Marking *marking = context;
    if (number_set_add(marking->reached, object)) {
        g_array_append_val(marking->queue, object);
    }
}

static void follow_pointers(Marking *marking, Number object) {
    for (guint i = 0; i < marking->holders->len; i++) {
        const Holder *holder = &g_array_index(marking->holders, Holder, i);
        if (holder->role != ROLE_POINTER) {
            continue;
        }
        if (holder->object == OBJECT_INDEXED && object != OBJECT_NONE) {
            value_visit_numbers(value_select(holder->value, object), reach, marking);
        } else if (holder->object != OBJECT_INDEXED && holder->object == object) {
            value_visit_numbers(holder->value, reach, marking);
        }
    }
}

static void check_block(Number object, Value life, void *context) {
    Marking *marking = context;
    marking->has_lost_block |= life.number != 0 && !number_set_has(marking->reached, object);
}

bool machine_has_lost_block(Machine *machine) {
    g_autoptr(GArray) holders = g_array_new(FALSE, FALSE, sizeof(Holder));
    g_autoptr(GHashTable) reached = number_set_new();
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(Number));
    Marking marking = {holders, reached, queue, false};
    find_holders(&marking, machine);
    reach(OBJECT_NONE, &marking);
    for (guint i = 0; i < queue->len; i++) {
        follow_pointers(&marking, g_array_index(queue, Number, i));
    }
    for (guint i = 0; i < holders->len; i++) {
        const Holder *holder = &g_array_index(holders, Holder, i);
        if (holder->role == ROLE_LIVE_BLOCK && holder->object == OBJECT_INDEXED) {
            value_visit_cells(holder->value, check_block, &marking);
        } else if (holder->role == ROLE_LIVE_BLOCK) {
            check_block(holder->object, holder->value, &marking);
        }
    }
    return marking.has_lost_block;
}
