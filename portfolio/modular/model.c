#include "portfolio/modular/model.h"

#include "portfolio/modular/facts/forms.h"
#include "shared/term/shapes.h"

enum { MAX_GOALS = 8 };

static Sort integer_sort(Sort sort) { return (Sort)(sort - sort_leaf(sort)); }

Term model_term(const Model *model, VariableId variable) {
    return term_variable((Symbol){.variable = variable},
                         g_array_index(model->variables, Variable, variable).sort);
}

bool model_is_shared(const Model *model, Term variable) {
    return !is_any_index(variable) && model_variable(model, variable)->kind == VARIABLE_SHARED;
}

static Term as_formula(Term integer) { return term_at_most(term_integer(1), integer); }

typedef struct {
    Memo images;
    uint32_t walk;
} Translation;

static Term image_of(const Translation *translation, Term term) {
    return *(const Term *)memo_find(&translation->images, translation->walk, term);
}

static Term translate_node(Term term, Term *arguments) {
    Term result = NULL;
    switch (term->kind) {
    case TERM_VARIABLE: result = term_variable(term->symbol, integer_sort(term->sort)); break;
    case TERM_SELECT: result = term_select(arguments[0], arguments[1]); break;
    case TERM_STORE: return term_store(arguments[0], arguments[1], term_as_integer(arguments[2]));
    case TERM_FILLED: return term_filled(term_as_integer(arguments[0]));
    case TERM_SAME: return term_equal(term_as_integer(arguments[0]), term_as_integer(arguments[1]));
    default: return term_rebuild(term, arguments);
    }
    return term->sort == SORT_BOOLEAN ? as_formula(result) : result;
}

static bool is_new(Term term, void *context) {
    const Translation *translation = context;
    return memo_find(&translation->images, translation->walk, term) == NULL;
}

static void translate_subterm(Term term, void *context) {
    Translation *translation = context;
    g_autofree Term *arguments = g_new(Term, term->arity);
    bool changes = term->kind == TERM_SAME || term->kind == TERM_VARIABLE ||
                   (sort_dimensions(term->sort) > 0 && sort_leaf(term->sort) == SORT_BOOLEAN);
    for (uint32_t i = 0; i < term->arity; i++) {
        arguments[i] = image_of(translation, term->arguments[i]);
        changes |= arguments[i] != term->arguments[i];
    }
    Term image = changes ? translate_node(term, arguments) : term;
    memo_keep(&translation->images, translation->walk, term, (const void *)&image);
}

/* A formula stays a formula. The result depends on the term alone, so one walk serves all. */
static Term translate(Term term) {
    static Translation translation = {.images = {.size = sizeof(Term)}};
    translation.walk = translation.walk == 0 ? memo_start(&translation.images) : translation.walk;
    term_walk(term, is_new, translate_subterm, &translation);
    return image_of(&translation, term);
}

Term model_translate(Term term) { return term == NULL ? NULL : term_as_integer(translate(term)); }

static bool mark_relevant(Model *model, Term term) {
    bool changed = false;
    for (const Term *variable = variables_of(term); *variable != NULL; variable++) {
        changed |= !model->is_relevant[(*variable)->symbol.variable];
        model->is_relevant[(*variable)->symbol.variable] = true;
    }
    return changed;
}

static bool spread_relevance(Model *model, const Step *step) {
    bool changed = false;
    for (uint32_t i = 0;
         (!step_is_probe(step) || model->tracks_blocks) && i < step->assignment_count; i++) {
        if (model->is_relevant[step->assignments[i].variable]) {
            changed |= mark_relevant(model, step->assignments[i].value);
        }
    }
    for (uint32_t i = 0; step->kind == STEP_CREATE && i < step->argument_count; i++) {
        if (model->is_relevant[program_routine(model->program, step->started)->parameters[i]]) {
            changed |= mark_relevant(model, step->arguments[i]);
        }
    }
    return changed;
}

static void find_relevant(Model *model, const bool *settled, bool wants_roles) {
    const Program *program = model->program;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step_is_probe(step) && settled[id]) {
            continue;
        }
        mark_relevant(model, step->guard);
        model->tracks_blocks |= wants_roles && step->kind == STEP_FAIL &&
                                (step->violated & PROPERTY_VALID_MEMTRACK) != 0;
        if (step->kind == STEP_ACCESS) {
            mark_relevant(model, step->access.object);
            mark_relevant(model, step->access.offset);
            mark_relevant(model, step->access.size);
        }
    }
    for (VariableId id = 0; model->tracks_blocks && id < program->variables->len; id++) {
        model->is_relevant[id] |= program_variable(program, id)->role != ROLE_NONE;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (StepId id = program->steps->len; id-- > 0;) {
            changed |= spread_relevance(model, program_step(program, id));
        }
    }
}

/* The conjuncts of `formula` that mention no variable which the model has lost track of. */
static Term relevant_part(const Model *model, Term formula) {
    Term part = term_true();
    if (formula->kind == TERM_AND) {
        for (uint32_t i = 0; i < formula->arity; i++) {
            part = term_and(part, relevant_part(model, formula->arguments[i]));
        }
        return part;
    }
    for (const Term *variable = variables_of(formula); *variable != NULL; variable++) {
        if (!model->is_relevant[(*variable)->symbol.variable]) {
            return part;
        }
    }
    return formula;
}

static void note_reads(const Model *model, Action *action, Term term) {
    if (term != NULL) {
        g_ptr_array_add(action->terms, (gpointer)term);
        collect_cells(term, action->cells);
    }
    for (const Term *each = term == NULL ? NULL : variables_of(term); each != NULL && *each != NULL;
         each++) {
        if (!g_ptr_array_find(action->reads, *each, NULL)) {
            g_ptr_array_add(action->reads, (gpointer)*each);
            action->shared_mask |= model_is_shared(model, *each) ? (*each)->variable_mask : 0;
        }
    }
}

void model_add_assignment(const Model *model, Action *action, Term target, Term value) {
    g_ptr_array_add(action->targets, (gpointer)target);
    g_ptr_array_add(action->values, (gpointer)value);
    action->shared_mask |= model_is_shared(model, target) ? target->variable_mask : 0;
    note_reads(model, action, value);
}

static void add_effects(Model *model, Action *action) {
    const Step *step = action->step;
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        const Assignment *assignment = &step->assignments[i];
        if (model->is_relevant[assignment->variable]) {
            model_add_assignment(model, action, model_term(model, assignment->variable),
                                 model_translate(assignment->value));
        }
    }
    for (uint32_t i = 0; i < step->result_count; i++) {
        Term result = model_term(model, step->results[i]);
        Variable received = *model_variable(model, result);
        received.kind = VARIABLE_INPUT;
        g_array_append_val(model->variables, received);
        model_add_assignment(model, action, result, model_term(model, model->variables->len - 1));
    }
    for (uint32_t i = 0; step->kind == STEP_CREATE && i < step->argument_count; i++) {
        VariableId parameter = program_routine(model->program, step->started)->parameters[i];
        Term argument = model->is_relevant[parameter] ? model_translate(step->arguments[i]) : NULL;
        g_ptr_array_add(action->arguments, (gpointer)argument);
        note_reads(model, action, argument);
    }
}

static void fill_action(Model *model, Action *action, const Step *step, bool assumes_defined) {
    Term defined = assumes_defined ? relevant_part(model, step->defined) : term_true();
    *action = (Action){.step = step,
                       .test = translate(step->guard),
                       .guard = translate(term_and(step->guard, defined)),
                       .targets = g_ptr_array_new(),
                       .values = g_ptr_array_new(),
                       .arguments = g_ptr_array_new(),
                       .access = step->access,
                       .terms = g_ptr_array_new(),
                       .reads = g_ptr_array_new(),
                       .cells = g_ptr_array_new()};
    note_reads(model, action, action->guard);
    if (step->kind == STEP_ACCESS) {
        Term *parts[] = {&action->access.object, &action->access.offset, &action->access.size};
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
            *parts[i] = model_translate(*parts[i]);
            note_reads(model, action, *parts[i]);
        }
    } else if (!step_is_probe(step)) {
        add_effects(model, action);
    }
}

Model *modular_model_new(const Program *program, const bool *settled, bool is_detailed) {
    Model *model = g_new(Model, 1);
    *model = (Model){.program = program,
                     .variables = g_array_copy(program->variables),
                     .actions = g_new(Action, program->steps->len),
                     .is_relevant = g_new0(bool, program->variables->len),
                     .goals = g_ptr_array_new(),
                     .liveness = liveness_new(program)};
    for (VariableId id = 0; id < model->variables->len; id++) {
        Variable *variable = &g_array_index(model->variables, Variable, id);
        if (sort_leaf(variable->sort) == SORT_BOOLEAN) {
            variable->low = 0;
            variable->high = 1;
        }
        variable->sort = integer_sort(variable->sort);
        variable->initial = model_translate(variable->initial);
    }
    find_relevant(model, settled, is_detailed);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        Action *action = &model->actions[id];
        fill_action(model, action, step, is_detailed);
        bool is_goal = step->violated == PROPERTY_UNREACH_CALL ||
                       (step->violated == PROPERTY_NO_OVERFLOW && action->cells->len > 0);
        if (step->kind == STEP_FAIL && !settled[id] && is_goal && model->goals->len < MAX_GOALS) {
            g_ptr_array_add(model->goals, (gpointer)term_not(action->test));
        }
        if (model->tracks_blocks && step->kind == STEP_FAIL &&
            step->violated == PROPERTY_VALID_MEMTRACK) {
            action->aftermath = g_new(Action, 1);
            fill_action(model, action->aftermath, step, is_detailed);
            add_effects(model, action->aftermath);
        }
    }
    return model;
}

static void clear_action(Action *action) {
    g_ptr_array_unref(action->targets);
    g_ptr_array_unref(action->values);
    g_ptr_array_unref(action->arguments);
    g_ptr_array_unref(action->terms);
    g_ptr_array_unref(action->reads);
    g_ptr_array_unref(action->cells);
    if (action->aftermath != NULL) {
        clear_action(action->aftermath);
        g_free(action->aftermath);
    }
}

void modular_model_free(Model *model) {
    for (StepId id = 0; id < model->program->steps->len; id++) {
        clear_action(&model->actions[id]);
    }
    g_array_unref(model->variables);
    g_ptr_array_unref(model->goals);
    g_free(model->actions);
    g_free(model->is_relevant);
    liveness_free(model->liveness);
    g_free(model);
}

Term model_add_ghost(Model *model, const char *name, VariableKind kind) {
    Variable ghost = {
        .name = name, .kind = kind, .routine = NO_ID, .low = NUMBER_MIN, .high = NUMBER_MAX};
    g_array_append_val(model->variables, ghost);
    return model_term(model, model->variables->len - 1);
}

Term model_add_counter(Model *model, const char *name, VariableKind kind, Sort sort) {
    VariableId id = model_add_ghost(model, name, kind)->symbol.variable;
    Variable *counter = &g_array_index(model->variables, Variable, id);
    counter->sort = sort;
    counter->initial = term_integer(0);
    while (counter->initial->sort != sort) {
        counter->initial = term_filled(counter->initial);
    }
    return model_term(model, id);
}

Term action_value(const Action *action, Term variable) {
    guint place = 0;
    return g_ptr_array_find(action->targets, variable, &place) ? action->values->pdata[place]
                                                               : variable;
}

bool model_reads_start(const Model *model, VariableId local) {
    const Routine *routine =
        program_routine(model->program, program_variable(model->program, local)->routine);
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        if (routine->parameters[i] == local) {
            return false;
        }
    }
    return liveness_has(model->liveness, routine->entry, local);
}
