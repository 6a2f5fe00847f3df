#include "shared/simplify/edit.h"

bool has_conjunct(Term term, Term conjunct) {
    bool has = false;
    for (uint32_t i = 0; i < term_conjunct_count(term); i++) {
        has |= term_conjunct(term, i) == conjunct;
    }
    return has;
}

uint32_t find_id(const VariableId *ids, uint32_t count, VariableId id) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + ((high - low) / 2);
        if (ids[middle] < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && ids[low] == id ? low : NO_ID;
}

static void map_list(const Term *terms, uint32_t count, TermMap map, void *context) {
    for (uint32_t i = 0; i < count; i++) {
        if (terms[i] != NULL && terms[i]->variable_mask != 0) {
            ((Term *)terms)[i] = map(terms[i], context);
        }
    }
}

void step_map_terms(Step *step, TermMap map, void *context) {
    map_list(&step->guard, 1, map, context);
    map_list(&step->defined, 1, map, context);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        map_list(&step->assignments[i].value, 1, map, context);
    }
    map_list(step->thread_id, step->thread_id_length, map, context);
    map_list(step->arguments, step->argument_count, map, context);
    if (step->kind == STEP_ACCESS) {
        map_list(&step->access.object, 1, map, context);
        map_list(&step->access.offset, 1, map, context);
        map_list(&step->access.size, 1, map, context);
    }
    for (uint32_t i = 0; i < step->note_count; i++) {
        map_list(&step->notes[i].condition, 1, map, context);
        map_list(&step->notes[i].index, 1, map, context);
        map_list(&step->notes[i].value, 1, map, context);
        map_list(&step->notes[i].object, 1, map, context);
    }
}

static Term gather(Term term, void *terms) {
    g_ptr_array_add(terms, (void *)term);
    return term;
}

static Term take_next(Term term G_GNUC_UNUSED, void *cursor) { return *(*(Term **)cursor)++; }

void step_substitute(Step *step, TermReplacer replace, void *context) {
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    step_map_terms(step, gather, terms);
    Term *cursor = (Term *)terms->pdata;
    term_substitute_each(terms->len, cursor, replace, context);
    step_map_terms(step, take_next, (void *)&cursor);
}

Term replace_one(Term variable, void *replacement) {
    const Replacement *own = replacement;
    return variable == own->variable ? own->value : NULL;
}

bool reads_kind(const Program *program, Term term, VariableKind kind) {
    for (const Term *variable = term_variables(term); *variable != NULL; variable++) {
        if (program_variable(program, (*variable)->symbol.variable)->kind == kind) {
            return true;
        }
    }
    return false;
}

bool step_reads_kind(const Program *program, const Step *step, VariableKind kind) {
    for (uint32_t i = 0; i < step->read_count; i++) {
        if (program_variable(program, step->reads[i])->kind == kind) {
            return true;
        }
    }
    return false;
}

bool step_reads_input(const Program *program, const Step *step) {
    return step_reads_kind(program, step, VARIABLE_INPUT) ||
           step_reads_kind(program, step, VARIABLE_GUESS) ||
           step_reads_kind(program, step, VARIABLE_FRESH);
}

typedef struct {
    Term variable;
    bool is_found;
} VariableSearch;

static void look_for_variable(Term term, void *context) {
    VariableSearch *search = context;
    search->is_found = search->is_found || term_mentions(term, search->variable);
}

bool step_mentions(const Step *step, Term variable) {
    VariableSearch search = {variable, false};
    step_visit_terms(step, look_for_variable, &search);
    return search.is_found;
}

static bool is_all_known(Term term, VariableTest is_known, const void *context) {
    if (term == NULL) {
        return true;
    }
    const Term *variable = term_variables(term);
    while (*variable != NULL && is_known((*variable)->symbol.variable, context)) {
        variable++;
    }
    return *variable == NULL;
}

void step_censor_notes(Step *step, VariableTest is_known, const void *context) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < step->note_count; i++) {
        Note note = step->notes[i];
        if (term_is_false(note.condition) || !is_all_known(note.condition, is_known, context)) {
            continue;
        }
        if (!is_all_known(note.index, is_known, context)) {
            note.index = NULL;
        }
        if (!is_all_known(note.value, is_known, context) ||
            !is_all_known(note.object, is_known, context)) {
            note.value = note.object = NULL;
        }
        ((Note *)step->notes)[kept++] = note;
    }
    step->note_count = kept;
}

void program_sweep(Program *program) {
    guint kept = 0;
    for (StepId id = 0; id < program->steps->len; id++) {
        if (!step_is_impossible(program_step(program, id)) && kept++ != id) {
            *program_step(program, kept - 1) = *program_step(program, id);
        }
    }
    g_array_set_size(program->steps, kept);
    program_reseal(program);
}

Program *program_new_like(const Program *model) {
    Program *program = program_new(model->properties);
    program->weak_order = model->weak_order;
    program->temporal = model->temporal;
    program->temporal.atoms =
        program_keep(program, model->temporal.atoms, model->temporal.atom_count * sizeof(Term));
    g_ptr_array_extend(program->object_names, model->object_names, NULL, NULL);
    return program;
}

Program *program_copy(const Program *program) {
    Program *copy = program_new_like(program);
    g_array_append_vals(copy->variables, program->variables->data, program->variables->len);
    g_array_append_vals(copy->locations, program->locations->data, program->locations->len);
    for (RoutineId id = 0; id < program->routines->len; id++) {
        program_add_routine(copy, program_routine(program, id));
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        program_add_step(copy, program_step(program, id));
    }
    return copy;
}
