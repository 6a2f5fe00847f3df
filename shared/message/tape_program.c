/* A program on a tape. What program_seal derives is left out. */
#include <string.h>

#include "shared/message/tape.h"

enum { MAX_PROPERTIES = 0xFFFF };

typedef struct {
    Tape *tape;
    Program *program;
    bool has_remarks;
} Job;

typedef void (*ItemTransfer)(const Job *job, void *item);

/* Returns the list, which belongs to the program if it has been read. */
static const void *transfer_list(const Job *job, const void *items, uint32_t *count,
                                 size_t item_size, ItemTransfer transfer) {
    Tape *tape = job->tape;
    *count = tape_length(tape, *count, 1);
    if (*count == 0) {
        return NULL;
    }
    g_autoptr(GArray) copies = g_array_new(FALSE, TRUE, (guint)item_size);
    if (!tape->is_reading) {
        g_array_append_vals(copies, items, *count);
    }
    for (uint32_t i = 0; i < *count && tape->fault == NULL; i++) {
        g_array_set_size(copies, MAX(copies->len, i + 1));
        transfer(job, copies->data + i * item_size);
    }
    *count = copies->len;
    return tape->is_reading ? program_keep(job->program, copies->data, *count * item_size) : items;
}

static void transfer_table(const Job *job, GArray *table, ItemTransfer transfer) {
    size_t item_size = g_array_get_element_size(table);
    g_autofree void *copy = g_malloc0(item_size);
    uint32_t count = tape_length(job->tape, table->len, 1);
    for (uint32_t i = 0; i < count && job->tape->fault == NULL; i++) {
        if (job->tape->is_reading) {
            transfer(job, memset(copy, 0, item_size));
            g_array_append_vals(table, copy, 1);
        } else {
            transfer(job, memcpy(copy, table->data + i * item_size, item_size));
        }
    }
}

static void transfer_id(const Job *job, void *id) { tape_id(job->tape, id); }
static void transfer_term(const Job *job, void *term) { tape_term(job->tape, (Term *)term); }

static void transfer_remark(const Job *job, const char **text) {
    if (job->has_remarks) {
        tape_text(job->tape, text);
    }
}

static void transfer_position(const Job *job, Position *position) {
    if (job->has_remarks) {
        tape_text(job->tape, &position->file);
        tape_id(job->tape, &position->line);
        tape_id(job->tape, &position->column);
    }
}

static void transfer_variable(const Job *job, void *item) {
    Tape *tape = job->tape;
    Variable *variable = item;
    transfer_remark(job, &variable->name);
    variable->sort = (Sort)tape_choice(tape, variable->sort, UINT8_MAX);
    variable->kind = (VariableKind)tape_choice(tape, variable->kind, VARIABLE_FRESH);
    tape_id(tape, &variable->routine);
    tape_number(tape, &variable->low);
    tape_number(tape, &variable->high);
    tape_term(tape, &variable->initial);
    tape_flag(tape, &variable->is_named_in_source);
    variable->role = (VariableRole)tape_choice(tape, variable->role, ROLE_OBSERVED);
    variable->object = (int32_t)tape_choice(tape, (uint32_t)variable->object, UINT32_MAX);
}

static void transfer_location(const Job *job, void *item) {
    Location *location = item;
    tape_id(job->tape, &location->routine);
    location->kind = (LocationKind)tape_choice(job->tape, location->kind, LOCATION_STOPPED);
}

static void transfer_routine(const Job *job, void *item) {
    Routine *routine = item;
    transfer_remark(job, &routine->name);
    tape_id(job->tape, &routine->entry);
    tape_flag(job->tape, &routine->must_end);
    routine->parameters = transfer_list(job, routine->parameters, &routine->parameter_count,
                                        sizeof(VariableId), transfer_id);
    routine->results = transfer_list(job, routine->results, &routine->result_count,
                                     sizeof(VariableId), transfer_id);
}

static void transfer_assignment(const Job *job, void *item) {
    Assignment *assignment = item;
    tape_id(job->tape, &assignment->variable);
    tape_term(job->tape, &assignment->value);
}

static void transfer_note(const Job *job, void *item) {
    Tape *tape = job->tape;
    Note *note = item;
    transfer_position(job, &note->position);
    tape_term(tape, &note->condition);
    tape_require(tape, !tape->is_reading || note->condition != NULL, "a note has no condition");
    tape_text(tape, &note->name);
    tape_term(tape, &note->index);
    tape_term(tape, &note->value);
    tape_term(tape, &note->object);
    tape_flag(tape, &note->is_call);
}

static void transfer_access(Tape *tape, Access *access) {
    tape_id(tape, &access->region);
    tape_term(tape, &access->object);
    tape_term(tape, &access->offset);
    tape_term(tape, &access->size);
    tape_flag(tape, &access->is_write);
    tape_flag(tape, &access->is_atomic);
}

static void transfer_thread_operation(const Job *job, Step *step) {
    step->thread_id = transfer_list(job, (const void *)step->thread_id, &step->thread_id_length,
                                    sizeof(Term), transfer_term);
    tape_id(job->tape, &step->started);
    step->arguments = transfer_list(job, (const void *)step->arguments, &step->argument_count,
                                    sizeof(Term), transfer_term);
    step->results =
        transfer_list(job, step->results, &step->result_count, sizeof(VariableId), transfer_id);
}

static void transfer_step(const Job *job, void *item) {
    Tape *tape = job->tape;
    Step *step = item;
    step->kind = (StepKind)tape_choice(tape, step->kind, STEP_BLOCKED);
    tape_id(tape, &step->from);
    tape_id(tape, &step->to);
    tape_term(tape, &step->guard);
    tape_term(tape, &step->defined);
    step->assignments = transfer_list(job, step->assignments, &step->assignment_count,
                                      sizeof(Assignment), transfer_assignment);
    tape_flag(tape, &step->is_spurious);
    step->call = (int32_t)tape_choice(tape, (uint32_t)step->call, UINT32_MAX);
    if (step->kind == STEP_CREATE || step->kind == STEP_JOIN) {
        transfer_thread_operation(job, step);
    } else if (step->kind == STEP_FAIL) {
        step->violated = tape_choice(tape, step->violated, MAX_PROPERTIES);
    } else if (step->kind == STEP_ACCESS) {
        transfer_access(tape, &step->access);
    }
    transfer_position(job, &step->position);
    transfer_remark(job, &step->message);
    if (job->has_remarks) {
        step->notes =
            transfer_list(job, step->notes, &step->note_count, sizeof(Note), transfer_note);
    }
}

static void transfer_object_names(const Job *job) {
    GPtrArray *names = job->program->object_names;
    uint32_t count = tape_length(job->tape, names->len, 1);
    for (uint32_t i = 0; i < count && job->tape->fault == NULL; i++) {
        const char *name = job->tape->is_reading ? NULL : g_ptr_array_index(names, i);
        tape_text(job->tape, &name);
        if (job->tape->is_reading) {
            g_ptr_array_add(names, (gpointer)name);
        }
    }
}

static void transfer_temporal(const Job *job, Temporal *temporal) {
    temporal->fairness = (Fairness)tape_choice(job->tape, temporal->fairness, FAIRNESS_STRONG);
    tape_text(job->tape, &temporal->formula);
    temporal->atoms = transfer_list(job, (const void *)temporal->atoms, &temporal->atom_count,
                                    sizeof(Term), transfer_term);
}

void tape_program(Tape *tape, Program *program, bool has_remarks) {
    Job job = {tape, program, has_remarks};
    program->properties = tape_choice(tape, program->properties, MAX_PROPERTIES);
    tape_flag(tape, &(bool){program->weak_order.line != 0});
    transfer_position(&job, &program->weak_order);
    transfer_table(&job, program->variables, transfer_variable);
    transfer_table(&job, program->locations, transfer_location);
    transfer_table(&job, program->routines, transfer_routine);
    transfer_table(&job, program->steps, transfer_step);
    transfer_temporal(&job, &program->temporal);
    tape_text(tape, &program->rewriting.text);
    transfer_remark(&job, &program->rewriting.path);
    if (has_remarks) {
        transfer_object_names(&job);
    }
}
