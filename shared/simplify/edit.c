#include "shared/simplify/edit.h"

bool has_conjunct(Term term, Term conjunct) {
    uint32_t count = 0;
    const Term *conjuncts = conjuncts_of(&term, &count);
    bool has = false;
    for (uint32_t i = 0; i < count; i++) {
        has |= conjuncts[i] == conjunct;
    }
    return has;
}

Term step_value_for(const Step *step, VariableId variable) {
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        if (step->assignments[i].variable == variable) {
            return step->assignments[i].value;
        }
    }
    return NULL;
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

typedef struct {
    TermReplacer replace;
    void *context;
} Substitution;

static Term substitute(Term term, void *context) {
    const Substitution *substitution = context;
    return term_substitute(term, substitution->replace, substitution->context);
}

void step_substitute(Step *step, TermReplacer replace, void *context) {
    step_map_terms(step, substitute, &(Substitution){replace, context});
}

Term replace_one(Term variable, void *replacement) {
    const Replacement *own = replacement;
    return variable == own->variable ? own->value : NULL;
}

typedef struct {
    TermVisitor visit;
    void *context;
} VariableVisit;

static bool has_variables(Term term, void *context G_GNUC_UNUSED) {
    return term->variable_mask != 0;
}

static void visit_if_variable(Term term, void *context) {
    const VariableVisit *visit = context;
    if (term->kind == TERM_VARIABLE) {
        visit->visit(term, visit->context);
    }
}

void visit_variables(Term term, TermVisitor visit, void *context) {
    if (term->kind == TERM_VARIABLE) {
        visit(term, context);
    } else if (term->variable_mask != 0) {
        term_walk(term, has_variables, visit_if_variable, &(VariableVisit){visit, context});
    }
}

typedef struct {
    const Program *program;
    VariableKind kind;
    bool is_found;
} KindSearch;

static void notice_kind(Term variable, void *context) {
    KindSearch *search = context;
    search->is_found |=
        program_variable(search->program, variable->symbol.variable)->kind == search->kind;
}

bool reads_kind(const Program *program, Term term, VariableKind kind) {
    KindSearch search = {program, kind, false};
    visit_variables(term, notice_kind, &search);
    return search.is_found;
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

typedef struct {
    VariableTest is_known;
    const void *context;
    bool has_passed;
} Censor;

static void censor_variable(Term variable, void *context) {
    Censor *censor = context;
    censor->has_passed &= censor->is_known(variable->symbol.variable, censor->context);
}

static bool passes(Censor *censor, Term term) {
    censor->has_passed = true;
    if (term != NULL) {
        visit_variables(term, censor_variable, censor);
    }
    return censor->has_passed;
}

void step_censor_notes(Step *step, VariableTest is_known, const void *context) {
    Censor censor = {is_known, context, true};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < step->note_count; i++) {
        Note note = step->notes[i];
        if (term_is_false(note.condition) || !passes(&censor, note.condition)) {
            continue;
        }
        if (!passes(&censor, note.index)) {
            note.index = NULL;
        }
        if (!passes(&censor, note.value) || !passes(&censor, note.object)) {
            note.value = note.object = NULL;
        }
        ((Note *)step->notes)[kept++] = note;
    }
    step->note_count = kept;
}

bool program_has_step(const Program *program, StepKind kind) {
    for (StepId id = 0; id < program->steps->len; id++) {
        if (program_step(program, id)->kind == kind) {
            return true;
        }
    }
    return false;
}

void program_sweep(Program *program) {
    guint kept = 0;
    for (StepId id = 0; id < program->steps->len; id++) {
        if (!step_is_impossible(program_step(program, id))) {
            *program_step(program, kept++) = *program_step(program, id);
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
