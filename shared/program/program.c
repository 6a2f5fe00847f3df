#include "shared/program/program.h"

#include <assert.h>
#include <string.h>

uint32_t *ids_new(size_t count) {
    return memset(g_new(uint32_t, count + 1), 0xff, count * sizeof(uint32_t));
}

Program *program_new(PropertySet properties) {
    Program *program = g_new0(Program, 1);
    program->variables = g_array_new(FALSE, FALSE, sizeof(Variable));
    program->locations = g_array_new(FALSE, FALSE, sizeof(Location));
    program->steps = g_array_new(FALSE, FALSE, sizeof(Step));
    program->routines = g_array_new(FALSE, FALSE, sizeof(Routine));
    program->object_names = g_ptr_array_new();
    program->storage = g_ptr_array_new_with_free_func(g_free);
    program->properties = properties;
    return program;
}

void program_free(Program *program) {
    if (program == NULL) {
        return;
    }
    g_array_unref(program->variables);
    g_array_unref(program->locations);
    g_array_unref(program->steps);
    g_array_unref(program->routines);
    g_ptr_array_unref(program->object_names);
    g_ptr_array_unref(program->storage);
    g_free(program);
}

static void *keep_copy(Program *program, const void *bytes, size_t size) {
    if (size == 0) {
        return NULL;
    }
    void *copy = g_memdup2(bytes, size);
    g_ptr_array_add(program->storage, copy);
    return copy;
}

const void *program_keep(Program *program, const void *bytes, size_t size) {
    return keep_copy(program, bytes, size);
}

VariableId program_add_variable(Program *program, const Variable *variable) {
    Variable copy = *variable;
    copy.name = g_intern_string(variable->name);
    g_array_append_val(program->variables, copy);
    return program->variables->len - 1;
}

LocationId program_add_location(Program *program, RoutineId routine, LocationKind kind) {
    Location location = {.routine = routine, .kind = kind};
    g_array_append_val(program->locations, location);
    return program->locations->len - 1;
}

RoutineId program_add_routine(Program *program, const Routine *routine) {
    Routine copy = *routine;
    copy.name = g_intern_string(routine->name);
    copy.parameters =
        keep_copy(program, routine->parameters, routine->parameter_count * sizeof(VariableId));
    copy.results = keep_copy(program, routine->results, routine->result_count * sizeof(VariableId));
    g_array_append_val(program->routines, copy);
    return program->routines->len - 1;
}

static Term true_if_absent(Term term) { return term != NULL ? term : term_true(); }

static const Note *keep_notes(Program *program, const Step *step) {
    Note *notes = keep_copy(program, step->notes, step->note_count * sizeof(Note));
    for (uint32_t i = 0; i < step->note_count; i++) {
        notes[i].position.file = g_intern_string(notes[i].position.file);
        notes[i].name = g_intern_string(notes[i].name);
        notes[i].condition = true_if_absent(notes[i].condition);
    }
    return notes;
}

void program_add_step(Program *program, const Step *step) {
    Step copy = *step;
    copy.to = step_is_probe(step) ? NO_ID : step->to;
    copy.guard = true_if_absent(step->guard);
    copy.defined = true_if_absent(step->defined);
    copy.position.file = g_intern_string(step->position.file);
    copy.message = g_intern_string(step->message);
    copy.notes = keep_notes(program, step);
    copy.assignments =
        keep_copy(program, step->assignments, step->assignment_count * sizeof(Assignment));
    copy.thread_id =
        keep_copy(program, (const void *)step->thread_id, step->thread_id_length * sizeof(Term));
    copy.arguments =
        keep_copy(program, (const void *)step->arguments, step->argument_count * sizeof(Term));
    copy.results = keep_copy(program, step->results, step->result_count * sizeof(VariableId));
    copy.reads = copy.writes = NULL;
    copy.read_count = copy.write_count = 0;
    g_array_append_val(program->steps, copy);
}

void step_visit_terms(const Step *step, TermVisitor visit, void *context) {
    visit(step->guard, context);
    visit(step->defined, context);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        visit(step->assignments[i].value, context);
    }
    for (uint32_t i = 0; i < step->thread_id_length; i++) {
        visit(step->thread_id[i], context);
    }
    for (uint32_t i = 0; i < step->argument_count; i++) {
        visit(step->arguments[i], context);
    }
    if (step->kind == STEP_ACCESS) {
        visit(step->access.object, context);
        visit(step->access.offset, context);
        visit(step->access.size, context);
    }
}

Term program_term(const Program *program, VariableId variable) {
    assert(variable < program->variables->len);
    return term_variable((Symbol){.variable = variable}, program_variable(program, variable)->sort);
}

typedef struct {
    const Program *program;
    ThreadName owner;
} Instance;

static Term give_owner(Term variable, void *context) {
    const Instance *instance = context;
    Symbol symbol = variable->symbol;
    if (program_variable(instance->program, symbol.variable)->kind == VARIABLE_SHARED) {
        return NULL;
    }
    symbol.owner = instance->owner;
    return term_variable(symbol, variable->sort);
}

Term program_instantiate(const Program *program, Term term, ThreadName owner) {
    return term_substitute(term, give_owner, &(Instance){program, owner});
}

Term access_conflict(const Access *first, const Access *second) {
    if (first->region != second->region || (!first->is_write && !second->is_write) ||
        (first->is_atomic && second->is_atomic)) {
        return term_false();
    }
    Term overlap[] = {
        term_equal(first->object, second->object),
        term_less(term_integer(0), first->size),
        term_less(term_integer(0), second->size),
        term_less(first->offset, term_add(second->offset, second->size)),
        term_less(second->offset, term_add(first->offset, first->size)),
    };
    return term_all(G_N_ELEMENTS(overlap), overlap);
}
