/* An array that is used only at constant indexes is as many variables. */
#include "shared/simplify/edit.h"
#include "shared/simplify/passes.h"

enum { MAX_CELLS = 256, MAX_CHOICE_DEPTH = 3 };

typedef struct {
    GPtrArray *indexes; /* constants; NULL if there is none */
    bool is_whole;      /* it is used in some other way too */
    VariableId first_cell;
    Term assembled; /* NULL, or the array with its cells stored in it */
} Array;

typedef struct {
    Program *program;
    Array *arrays;    /* by variable */
    bool *is_checked; /* by term */
} Splitter;

static void add_index(Array *array, Term index) {
    array->indexes = array->indexes != NULL ? array->indexes : g_ptr_array_new();
    if (!array->is_whole && !g_ptr_array_find(array->indexes, index, NULL)) {
        g_ptr_array_add(array->indexes, (void *)index);
        array->is_whole = array->indexes->len > MAX_CELLS;
    }
}

static void keep_whole(Term term, void *context) {
    if (term->kind == TERM_VARIABLE) {
        ((Splitter *)context)->arrays[term->symbol.variable].is_whole = true;
    }
}

static bool is_unchecked(Term term, void *context) {
    return term->variable_mask != 0 && !((const Splitter *)context)->is_checked[term->id];
}

static void check_node(Term term, void *context) {
    Splitter *splitter = context;
    splitter->is_checked[term->id] = true;
    if (term->kind == TERM_SELECT && term->arguments[0]->kind == TERM_VARIABLE &&
        term_is_constant(term->arguments[1])) {
        add_index(&splitter->arrays[term->arguments[0]->symbol.variable], term->arguments[1]);
        return;
    }
    for (uint32_t i = 0; i < term->arity; i++) {
        keep_whole(term->arguments[i], splitter);
    }
}

static void check_term(Term term, void *splitter) {
    keep_whole(term, splitter);
    term_walk(term, is_unchecked, check_node, splitter);
}

/* The array's own value may be changed at constant indexes, perhaps under a few conditions. */
static void check_update(Splitter *splitter, VariableId id, Term value, unsigned depth) {
    const Variable *variable = program_variable(splitter->program, id);
    for (; value->kind == TERM_STORE && term_is_constant(value->arguments[1]);
         value = value->arguments[0]) {
        add_index(&splitter->arrays[id], value->arguments[1]);
        check_term(value->arguments[2], splitter);
    }
    if (value->kind == TERM_CHOICE && depth < MAX_CHOICE_DEPTH) {
        check_term(value->arguments[0], splitter);
        check_update(splitter, id, value->arguments[1], depth + 1);
        check_update(splitter, id, value->arguments[2], depth + 1);
    } else if (value->kind != TERM_VARIABLE || value->symbol.variable != id) {
        check_term(value, splitter);
        /* Pointers count even in cells that nothing reads. */
        splitter->arrays[id].is_whole |= variable->role != ROLE_NONE && value != variable->initial;
    }
}

static void keep_all_whole(Splitter *splitter, const VariableId *ids, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        splitter->arrays[ids[i]].is_whole = true;
    }
}

static void check_program(Splitter *splitter) {
    const Program *program = splitter->program;
    for (StepId id = 0; id < program->steps->len; id++) {
        Step rest = *program_step(program, id);
        for (uint32_t i = 0; i < rest.assignment_count; i++) {
            check_update(splitter, rest.assignments[i].variable, rest.assignments[i].value, 0);
        }
        rest.assignment_count = 0;
        step_visit_terms(&rest, check_term, splitter);
        keep_all_whole(splitter, rest.results, rest.result_count);
    }
    for (RoutineId id = 0; id < program->routines->len; id++) {
        const Routine *routine = program_routine(program, id);
        keep_all_whole(splitter, routine->parameters, routine->parameter_count);
        keep_all_whole(splitter, routine->results, routine->result_count);
    }
    for (uint32_t i = 0; i < program->temporal.atom_count; i++) {
        visit_variables(program->temporal.atoms[i], keep_whole, splitter);
    }
}

/* The cells that are left out must hold 0, and each object must have a number that fits. */
static bool can_pass_role_on(const Variable *variable, const Array *array) {
    Term start = variable->initial;
    while (start != NULL && start->kind == TERM_FILLED) {
        start = start->arguments[0];
    }
    bool can = variable->role != ROLE_OBSERVED && start == term_integer(0);
    for (guint i = 0; variable->object == OBJECT_INDEXED && i < array->indexes->len; i++) {
        Number object = ((Term)g_ptr_array_index(array->indexes, i))->value;
        can &= object > OBJECT_NONE && object < FIRST_FRESH;
    }
    return can;
}

static void add_cells(Program *program, VariableId id, Array *array) {
    Variable whole = *program_variable(program, id);
    array->first_cell = program->variables->len;
    array->assembled = program_term(program, id);
    for (guint i = 0; i < array->indexes->len; i++) {
        Term index = g_ptr_array_index(array->indexes, i);
        g_autofree char *name =
            g_strdup_printf("%s[%s]", whole.name, number_text(index->value).text);
        Variable cell = whole;
        cell.name = name;
        cell.sort = sort_element(whole.sort);
        cell.initial = whole.initial != NULL ? term_select(whole.initial, index) : NULL;
        cell.object = whole.object == OBJECT_INDEXED ? (int32_t)index->value : whole.object;
        array->assembled = term_store(array->assembled, index,
                                      program_term(program, program_add_variable(program, &cell)));
    }
    program_variable(program, id)->role = ROLE_NONE;
}

static Term assemble(Term variable, void *context) {
    return ((const Splitter *)context)->arrays[variable->symbol.variable].assembled;
}

static void split_assignments(Splitter *splitter, Step *step) {
    g_autoptr(GArray) split = g_array_new(FALSE, FALSE, sizeof(Assignment));
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        Assignment whole = step->assignments[i];
        const Array *array = &splitter->arrays[whole.variable];
        if (array->assembled == NULL) {
            g_array_append_val(split, whole);
            continue;
        }
        Term before = program_term(splitter->program, whole.variable);
        for (guint j = 0; j < array->indexes->len; j++) {
            Term index = g_ptr_array_index(array->indexes, j);
            Assignment cell = {array->first_cell + j, term_select(whole.value, index)};
            if (cell.value != term_select(before, index)) {
                g_array_append_val(split, cell);
            }
        }
    }
    step->assignments =
        program_keep(splitter->program, split->data, split->len * sizeof(Assignment));
    step->assignment_count = split->len;
}

bool split_arrays(Program *program) {
    uint32_t count = program->variables->len;
    g_autofree Array *arrays = g_new0(Array, count);
    g_autofree bool *is_checked = g_new0(bool, term_count());
    Splitter splitter = {program, arrays, is_checked};
    check_program(&splitter);
    for (VariableId id = 0; id < count; id++) {
        const Variable *variable = program_variable(program, id);
        if (arrays[id].indexes != NULL && !arrays[id].is_whole &&
            (variable->role == ROLE_NONE || can_pass_role_on(variable, &arrays[id]))) {
            add_cells(program, id, &arrays[id]);
        }
    }
    bool has_split = program->variables->len > count;
    for (StepId id = 0; has_split && id < program->steps->len; id++) {
        split_assignments(&splitter, program_step(program, id));
        step_substitute(program_step(program, id), assemble, &splitter);
    }
    for (VariableId id = 0; id < count; id++) {
        g_clear_pointer(&arrays[id].indexes, g_ptr_array_unref);
    }
    if (has_split) {
        program_sweep(program);
        prune_program(program);
    }
    return has_split;
}
