/* The start of the first thread and of the others, and when the first is alone again. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

/* A join removes a thread, so as many joins as creates leave none, whichever ids they name. */
void threads_count_unjoined(Analysis *analysis) {
    const Program *program = analysis->program;
    bool joins_in_loop = false;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        joins_in_loop |=
            step->kind == STEP_JOIN && program_location(program, step->from)->is_in_loop;
    }
    if (!joins_in_loop) {
        return;
    }
    Term unjoined = model_add_counter(analysis->model, "unjoined", VARIABLE_SHARED, SORT_INTEGER);
    analysis->claims->unjoined = unjoined;
    for (StepId id = 0; id < program->steps->len; id++) {
        StepKind kind = program_step(program, id)->kind;
        if (kind == STEP_CREATE || kind == STEP_JOIN) {
            Term change = term_integer(kind == STEP_CREATE ? 1 : -1);
            model_add_assignment(analysis->model, &analysis->model->actions[id], unjoined,
                                 term_add(unjoined, change));
        }
    }
}

static void initialise(const Model *model, Facts *facts, VariableId id) {
    Term variable = model_term(model, id);
    Term value = model_variable(model, variable)->initial;
    if (value != NULL && (model_is_ghost(model, variable) || model->is_relevant[id])) {
        facts_assign(facts, 1, &variable, &value);
    }
}

static void initialise_locals(const Analysis *analysis, Facts *facts, const Routine *routine) {
    for (VariableId id = analysis->program->variables->len; id < analysis->model->variables->len;
         id++) {
        if (!model_is_shared(analysis->model, model_term(analysis->model, id))) {
            initialise(analysis->model, facts, id);
        }
    }
    uint32_t count = 0;
    const VariableId *live = liveness_at(analysis->model->liveness, routine->entry, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (model_reads_start(analysis->model, live[i])) {
            initialise(analysis->model, facts, live[i]);
        }
    }
}

State *threads_first_state(const Analysis *analysis) {
    const Model *model = analysis->model;
    Facts *facts = facts_new(model->variables);
    for (VariableId id = 0; id < model->variables->len; id++) {
        if (model_is_shared(model, model_term(model, id))) {
            initialise(model, facts, id);
        }
    }
    for (guint i = 0; i < analysis->fields->len; i++) {
        if (claims_admit(analysis->claims, analysis->fields->pdata[i], CLAIM_BLANK)) {
            facts_bound(facts, any_cell(analysis->fields->pdata[i]), interval_point(0));
        }
    }
    initialise_locals(analysis, facts, program_routine(analysis->program, 0));
    return state_new(facts, 0);
}

/* The parent's locals are foreign to the child, which may run the same routine. */
static Facts *facts_of_child(const Analysis *analysis, const State *parent, const Action *action,
                             ClaimSet handed_over) {
    const Model *model = analysis->model;
    const Routine *routine = program_routine(analysis->program, action->step->started);
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (guint i = 0; i < action->targets->len; i++) {
        if (model_is_shared(model, action->targets->pdata[i])) {
            g_ptr_array_add(targets, action->targets->pdata[i]);
            g_ptr_array_add(values, action->values->pdata[i]);
        }
    }
    for (guint i = 0; i < action->arguments->len; i++) {
        if (action->arguments->pdata[i] != NULL) {
            g_ptr_array_add(targets, (gpointer)model_term(model, routine->parameters[i]));
            g_ptr_array_add(values, action->arguments->pdata[i]);
        }
    }
    for (; handed_over != 0; handed_over &= handed_over - 1) {
        const Claim *claim = claims_first(analysis->claims, handed_over);
        for (unsigned i = 0; i < claim->key_count; i++) {
            g_ptr_array_add(targets, (gpointer)claim->keys[i]);
            g_ptr_array_add(values, (gpointer)claim->keys[i]);
        }
    }
    for (guint i = 0; i < values->len; i++) {
        values->pdata[i] = (gpointer)foreign_term(model, values->pdata[i]);
    }
    Facts *facts = foreign_facts(model, parent->facts);
    facts_assign(facts, targets->len, (const Term *)targets->pdata, (const Term *)values->pdata);
    return facts;
}

/* Each child may know its own cell exactly. All of them together know only what is the same for
 * each, so the goals on the cells at an argument are guessed to be that. */
static void guess_goals_on_arguments(const Analysis *analysis, const Routine *routine) {
    const GPtrArray *goals = analysis->model->goals;
    for (guint i = 0; analysis_has(analysis, DETAIL_COUNTERS) && i < goals->len; i++) {
        Term cell = find_part(goals->pdata[i], TERM_SELECT);
        for (uint32_t j = 0; cell != NULL && j < routine->parameter_count; j++) {
            if (has_part(cell, model_term(analysis->model, routine->parameters[j]))) {
                thresholds_add_guess(analysis->thresholds, goals->pdata[i]);
            }
        }
    }
}

static bool is_cell_before(Term form, Term argument) {
    return form->kind == TERM_SELECT && term_is_constant(form->arguments[1]) &&
           form->arguments[1]->value < argument->value;
}

/* In an unrolled loop the parent would know one more cell in each round, and each step would cost
 * more than the last. */
void threads_forget_handed_cells(Facts *facts, const Action *create) {
    enum { MANY_CELLS = 17 }; /* more than the threads that get a routine each */
    for (guint i = 0; i < create->arguments->len; i++) {
        Term argument = create->arguments->pdata[i];
        if (argument == NULL || !term_is_constant(argument)) {
            continue;
        }
        unsigned count = 0;
        for (uint32_t j = 0; j < facts->count; j++) {
            count += is_cell_before(facts->items[j].form, argument);
        }
        for (uint32_t j = facts->count; count >= MANY_CELLS && j-- > 0;) {
            if (is_cell_before(facts->items[j].form, argument)) {
                facts_remove(facts, facts->items[j].form);
            }
        }
    }
}

void threads_start_child(Analysis *analysis, const State *parent, const Action *action,
                         ClaimSet handed_over) {
    RoutineId started = action->step->started;
    Facts *facts = facts_of_child(analysis, parent, action, handed_over);
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    facts_collect_variables(facts, variables);
    for (guint i = 0; i < variables->len; i++) {
        Term variable = variables->pdata[i];
        if (variable->symbol.owner != THREAD_NONE) {
            facts_forget(facts, variable);
        }
    }
    initialise_locals(analysis, facts, program_routine(analysis->program, started));
    guess_goals_on_arguments(analysis, program_routine(analysis->program, started));
    State *child = state_new(facts, COMPANY | CHILD | handed_over);
    /* Applying interference now keeps apart no states that it would make alike. */
    interference_apply(analysis, child, program_routine(analysis->program, started)->entry);
    if (bag_accumulate(analysis->entries[started], child, analysis->effort->loop_width,
                       analysis->round, analysis->thresholds)) {
        analysis->has_changed |= started <= analysis->routine;
    }
}

/* A finished thread's claims lapse, since nobody is kept from offending against them. */
void threads_note_ends(Analysis *analysis) {
    const Program *program = analysis->program;
    RoutineId routine = analysis->routine;
    for (LocationId id = 0; analysis_has(analysis, DETAIL_COUNTERS) && id < program->locations->len;
         id++) {
        const Location *location = program_location(program, id);
        if (location->routine != routine || location->kind != LOCATION_FINISHED) {
            continue;
        }
        for (guint i = 0; i < analysis->reached[id]->len; i++) {
            State *end = state_new(shared_part(analysis, bag_at(analysis->reached[id], i)->facts),
                                   COMPANY | CHILD);
            interference_apply(analysis, end, id);
            analysis->has_changed |=
                bag_accumulate(analysis->ends[routine], end, analysis->effort->invariant_width,
                               analysis->round, analysis->thresholds);
        }
    }
}

void threads_join(const Analysis *analysis, State *state, const Action *action, Bag *cases) {
    StepId create = analysis_has(analysis, DETAIL_COUNTERS)
                        ? overlap_joined(analysis->overlap, action->step)
                        : NO_ID;
    Term unjoined = analysis->claims->unjoined;
    if (create == NO_ID && unjoined != NULL && (state->claims & CHILD) == 0) {
        /* The last join is a case of its own, after which the thread is alone. */
        State *last = state_copy(state);
        facts_bound(last->facts, unjoined, interval_point(1));
        facts_bound(state->facts, unjoined, (Interval){2, NUMBER_MAX});
        g_ptr_array_add(cases, last);
    }
    if (create == NO_ID) {
        g_ptr_array_add(cases, state);
    } else {
        bag_conjoin(analysis->ends[program_step(analysis->program, create)->started], state, cases);
    }
}

void threads_notice_solitude(Analysis *analysis, State *state, LocationId location) {
    if ((state->claims & (COMPANY | CHILD)) != COMPANY) {
        return;
    }
    Term unjoined = analysis->claims->unjoined;
    if (overlap_is_alone(analysis->overlap, location) ||
        (unjoined != NULL && facts_range(state->facts, unjoined).high <= 0)) {
        invariants_sample(analysis, state, UINT64_MAX);
        conjectures_sample(analysis, state, NULL);
        locks_assume_free(analysis, state);
        census_assume_solitude(analysis, state);
        totals_assume_solitude(analysis, state);
        state->claims &= ~COMPANY;
    }
}
