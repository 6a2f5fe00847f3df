/* Claims on counters. One that only rises hands out *tickets*: no two threads pass the same
 * numbers. One that each thread raises by 1 before it lowers it by 1 counts *shares*, such as
 * readers. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

int counters_direction(Term value) {
    while (value->kind == TERM_WRAP) {
        value = value->arguments[0];
    }
    if (value->kind == TERM_CHOICE) {
        int first = counters_direction(value->arguments[1]);
        return first != 0 ? first : counters_direction(value->arguments[2]);
    }
    return value->kind != TERM_SUM ? 0 : value->value < 0 ? -1 : 1;
}

static Term add_argument_counter(Analysis *analysis, Number stride) {
    Term next = model_add_counter(analysis->model, "next argument", VARIABLE_SHARED, SORT_INTEGER);
    Resource *resource = claims_resource(analysis->claims, next);
    resource->admits[CLAIM_TICKET] = true;
    resource->stride = stride;
    return next;
}

/* Each child gets its argument as a ticket of a ghost counter, if the arguments rise. */
static void count_arguments(Analysis *analysis, Action *action) {
    for (guint i = 0; i < action->arguments->len; i++) {
        Term argument = action->arguments->pdata[i];
        Linear linear = argument == NULL ? (Linear){0} : linear_of(argument);
        if (linear.form != NULL && linear.factor > 0 && fresh_origins(analysis, argument) == 0) {
            model_add_assignment(analysis->model, action,
                                 add_argument_counter(analysis, linear.factor),
                                 term_add(argument, term_integer(linear.factor)));
        }
    }
}

/* What the step passes to the routine in this place, if that is a constant; else NULL. */
static Term constant_argument(const Action *action, RoutineId routine, uint32_t place) {
    Term argument = action->step->kind == STEP_CREATE && action->step->started == routine
                        ? action->arguments->pdata[place]
                        : NULL;
    return argument != NULL && argument->sort == SORT_INTEGER && term_is_constant(argument)
               ? argument
               : NULL;
}

/* The creates of an unrolled loop share one counter, if their constants rise. */
static void count_constant_arguments(Analysis *analysis, RoutineId routine, uint32_t place) {
    Model *model = analysis->model;
    Term last = NULL;
    Number stride = NUMBER_MAX;
    for (StepId id = 0; stride > 0 && id < analysis->program->steps->len; id++) {
        Term argument = constant_argument(&model->actions[id], routine, place);
        if (argument != NULL && last != NULL) {
            Term gap = term_subtract(argument, last);
            stride = term_is_constant(gap) ? MIN(stride, gap->value) : 0;
        }
        last = argument != NULL ? argument : last;
    }
    if (stride <= 0 || stride > MAX_COEFFICIENT) {
        return;
    }
    Term next = add_argument_counter(analysis, stride);
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        Term argument = constant_argument(&model->actions[id], routine, place);
        if (argument != NULL) {
            model_add_assignment(model, &model->actions[id], next,
                                 term_add(argument, term_integer(stride)));
        }
    }
}

static void classify(Analysis *analysis, Term counter) {
    bool rises = false;
    bool falls = false;
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        Term value = action_value(&analysis->model->actions[id], counter);
        rises |=
            counters_direction(value) > 0 || (value != counter && value->kind == TERM_VARIABLE);
        falls |= counters_direction(value) < 0;
    }
    Resource *resource = claims_resource(analysis->claims, counter);
    resource->admits[CLAIM_TICKET] = rises && !falls;
    resource->admits[CLAIM_SHARE] = rises && falls;
}

void counters_find(Analysis *analysis) {
    const Program *program = analysis->program;
    for (VariableId id = 0; id < program->variables->len; id++) {
        Term variable = model_term(analysis->model, id);
        if (analysis->model->is_relevant[id] && model_is_shared(analysis->model, variable) &&
            variable->sort == SORT_INTEGER) {
            classify(analysis, variable);
        }
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step->kind == STEP_CREATE && !program_routine(program, step->started)->is_single) {
            count_arguments(analysis, &analysis->model->actions[id]);
        }
    }
    for (RoutineId id = 0; id < program->routines->len; id++) {
        const Routine *routine = program_routine(program, id);
        for (uint32_t i = 0; !routine->is_single && i < routine->parameter_count; i++) {
            count_constant_arguments(analysis, id, i);
        }
    }
}

static bool holds(const Analysis *analysis, const State *state, Term formula) {
    return facts_imply(state->facts, formula, analysis->effort->proof_depth);
}

static ClaimSet update_ticket(Analysis *analysis, State *state, const Action *action, Term counter,
                              ClaimSet *handed_over) {
    Term value = action_value(action, counter);
    Number stride = claims_resource(analysis->claims, counter)->stride;
    Term argument = stride > 0 ? term_subtract(value, term_integer(stride)) : NULL;
    Term first = argument != NULL ? argument : counter;
    ClaimSet ticket = claims_intern(analysis->claims, CLAIM_TICKET, counter, 0);
    Term goes_back = term_less(argument != NULL ? argument : value, counter);
    offences_note(analysis, state, action, CLAIM_TICKET, counter, goes_back);
    if (argument != NULL ||
        ((state->claims & COMPANY) != 0 && holds(analysis, state, term_less(counter, value)))) {
        claims_grant(analysis->claims, state, ticket, (Term[]){first, value});
        *handed_over |= argument != NULL ? ticket : 0;
        return 0;
    }
    return holds(analysis, state, term_not(goes_back)) ? 0 : ticket;
}

static ClaimSet update_share(Analysis *analysis, State *state, const Action *action, Term counter) {
    Term value = action_value(action, counter);
    ClaimSet share = claims_intern(analysis->claims, CLAIM_SHARE, counter, 0);
    Term least = (state->claims & share) != 0 ? term_add(counter, term_integer(-1)) : counter;
    offences_note(analysis, state, action, CLAIM_SHARE, counter, term_less(value, least));
    if (holds(analysis, state,
              term_and(term_at_most(term_integer(0), counter), term_less(counter, value)))) {
        state->claims |= share;
    }
    return holds(analysis, state, term_at_most(counter, value)) ? 0 : share;
}

static bool is_lowered_by(const Analysis *analysis, RoutineId routine, Term counter) {
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        const Action *action = &analysis->model->actions[id];
        if (program_location(analysis->program, action->step->from)->routine == routine &&
            counters_direction(action_value(action, counter)) < 0) {
            return true;
        }
    }
    return false;
}

ClaimSet counters_update(Analysis *analysis, State *state, const Action *action,
                         ClaimSet *handed_over) {
    const Claims *claims = analysis->claims;
    ClaimSet lost = 0;
    for (guint i = 0; analysis_has(analysis, DETAIL_COUNTERS) && i < action->targets->len; i++) {
        Term counter = action->targets->pdata[i];
        if (claims_admit(claims, counter, CLAIM_TICKET)) {
            lost |= update_ticket(analysis, state, action, counter, handed_over);
        } else if (claims_admit(claims, counter, CLAIM_SHARE)) {
            lost |= update_share(analysis, state, action, counter);
        }
    }
    ClaimSet shares = action->step->kind == STEP_CREATE
                          ? claims_select(claims, state->claims & ~lost, CLAIM_SHARE, NULL)
                          : 0;
    for (; shares != 0; shares &= shares - 1) {
        if (is_lowered_by(analysis, action->step->started,
                          claims_first(claims, shares)->resource)) {
            *handed_over |= claims_only_first(shares);
        }
    }
    return lost;
}
