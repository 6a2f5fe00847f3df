/* One step of one thread, from a state to the states after it. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

enum { MAX_CASE_DEPTH = 4 };

static bool is_dead(const Analysis *analysis, Term variable, LocationId location) {
    const Model *model = analysis->model;
    if (model_is_shared(model, variable)) {
        return false;
    }
    if (location == NO_ID || variable_is_input(model_variable(model, variable))) {
        return true;
    }
    return !model_is_ghost(model, variable) &&
           !liveness_has(model->liveness, location, variable->symbol.variable);
}

void forget_dead(const Analysis *analysis, Facts *facts, LocationId location, bool is_thorough) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    facts_collect_variables(facts, variables);
    /* Definitions go first: they cost nothing, and the rest may then have no dependants. */
    for (unsigned pass = 0; pass < (is_thorough ? 2 : 1); pass++) {
        for (guint i = variables->len; i-- > 0;) {
            Term variable = variables->pdata[i];
            if (is_dead(analysis, variable, location) &&
                (pass == 1 || !facts_depend_on(facts, variable))) {
                facts_forget(facts, variable);
                g_ptr_array_remove_index(variables, i);
            }
        }
    }
}

Facts *shared_part(const Analysis *analysis, const Facts *facts) {
    Facts *shared = facts_copy(facts);
    forget_dead(analysis, shared, NO_ID, true);
    return shared;
}

State *transfer_prepare(Analysis *analysis, const State *state, const Action *action) {
    State *before = analysis_sample(analysis, state, action->shared_mask);
    for (guint i = 0; i < action->reads->len; i++) {
        if (variable_is_input(model_variable(analysis->model, action->reads->pdata[i]))) {
            facts_forget(before->facts, action->reads->pdata[i]);
        }
    }
    census_assume_presence(analysis, before, action->step->from);
    conjectures_sample(analysis, before, action);
    if (analysis_has(analysis, DETAIL_COUNTERS)) {
        fresh_assume_secrecy(analysis, before, action);
    }
    for (guint i = 0; i < action->cells->len; i++) {
        facts_instantiate(before->facts, action->cells->pdata[i]);
    }
    return before;
}

/* Assumes `condition`, and says whether the state can still exist. */
static bool narrow(const Analysis *analysis, State *state, Term condition) {
    condition = facts_normalise(state->facts, condition);
    facts_assume(state->facts, condition);
    return !state->facts->is_contradictory &&
           (term_is_true(condition) || !facts_are_refuted(state->facts, condition->variable_mask,
                                                          analysis->effort->proof_depth / 4));
}

static Term open_disjunct(const Facts *facts, Term formula) {
    for (uint32_t i = 0; formula->kind == TERM_AND && i < formula->arity; i++) {
        Term disjunct = open_disjunct(facts, formula->arguments[i]);
        if (disjunct != NULL) {
            return disjunct;
        }
    }
    return formula->kind == TERM_OR ? formula->arguments[0] : NULL;
}

/* The condition of a choice in a value that the action assigns, or NULL. */
static Term open_choice(const Facts *facts, const Action *action) {
    for (guint i = 0; i < action->values->len; i++) {
        Term value = action->values->pdata[i];
        Term choice =
            value->depth < 2 ? NULL : find_part(facts_normalise(facts, value), TERM_CHOICE);
        if (choice != NULL) {
            return choice->arguments[0];
        }
    }
    return NULL;
}

/* Takes the state, and appends it once for each way through the step, up to a limit. */
static void split_cases(const Analysis *analysis, State *state, const Action *action,
                        unsigned depth, Bag *cases) {
    Term condition = depth == 0 ? NULL : open_choice(state->facts, action);
    if (condition == NULL && depth > 0) {
        condition = open_disjunct(state->facts, action->test);
        condition = condition == NULL ? NULL : facts_normalise(state->facts, condition);
    }
    if (condition == NULL || term_is_constant(condition)) {
        g_ptr_array_add(cases, state);
        return;
    }
    State *sides[] = {state_copy(state), state};
    for (unsigned i = 0; i < 2; i++) {
        if (narrow(analysis, sides[i], i == 0 ? condition : term_not(condition))) {
            split_cases(analysis, sides[i], action, depth - 1, cases);
        } else {
            state_free(sides[i]);
        }
    }
}

static unsigned case_depth(const Analysis *analysis) {
    return MIN(analysis->effort->proof_depth / 2, MAX_CASE_DEPTH);
}

void transfer_split(const Analysis *analysis, State *state, const Action *action, Bag *cases) {
    if (narrow(analysis, state, action->guard)) {
        split_cases(analysis, state, action, case_depth(analysis), cases);
    } else {
        state_free(state);
    }
}

void transfer_assign(const Analysis *analysis, State *state, const Action *action) {
    (analysis_has(analysis, DETAIL_COUNTERS) ? facts_assign_with_exceptions : facts_assign)(
        state->facts, action->targets->len, (const Term *)action->targets->pdata,
        (const Term *)action->values->pdata);
}

/* A step that touches only locals commutes with those of others, so what held at all times before
 * it still does. */
static bool is_exposed(const Analysis *analysis, const Action *action) {
    const Step *step = action->step;
    if (program_location(analysis->program, step->to)->kind == LOCATION_ATOMIC) {
        return false;
    }
    return action->shared_mask != 0 || step->kind != STEP_MOVE ||
           program_location(analysis->program, step->from)->kind == LOCATION_ATOMIC;
}

static void publish(Analysis *analysis, const State *state, const Action *action, ClaimSet held) {
    if ((held & COMPANY) != 0) {
        invariants_update(analysis, held, action, state);
    } else if (action->step->kind == STEP_CREATE) {
        invariants_establish(analysis, state);
    }
}

/* The state satisfies the guard, and has the locks that the step takes. */
static void take_step(Analysis *analysis, State *state, const Action *action) {
    const Step *step = action->step;
    ClaimSet held = state->claims;
    ClaimSet handed_over = 0;
    if (step->kind == STEP_CREATE &&
        !program_routine(analysis->program, step->started)->is_single) {
        threads_forget_handed_cells(state->facts, action);
    }
    if (analysis->is_recording) {
        interference_record(analysis, state, action);
    }
    ClaimSet lost = locks_give_up(analysis, state, action) |
                    fresh_give_up(analysis, state, action, &handed_over) |
                    counters_update(analysis, state, action, &handed_over);
    if (!analysis->is_recording && analysis_has(analysis, DETAIL_COUNTERS)) {
        sweeps_guess(analysis, state, action);
    }
    lost |= blanks_filled(analysis, state, action);
    handed_over |= anchors_hand_over(analysis, state, action);
    anchors_take(analysis, state, action);
    if (step->kind == STEP_CREATE && analysis->is_recording) {
        threads_start_child(analysis, state, action, handed_over);
    }
    transfer_assign(analysis, state, action);
    claims_revoke(analysis->claims, state, lost | handed_over);
    claims_revoke(analysis->claims, state, anchors_give_up(analysis, state));
    state->claims |= step->kind == STEP_CREATE ? COMPANY : 0;
    if (analysis->is_recording) {
        publish(analysis, state, action, held);
    }
    threads_notice_solitude(analysis, state, step->to);
    if (is_exposed(analysis, action)) {
        interference_apply(analysis, state, step->to);
    }
    forget_dead(analysis, state->facts, step->to, false);
    claims_revoke(analysis->claims, state, fresh_forgotten(analysis, state));
    blanks_check_secrecy(analysis, state);
}

void transfer(Analysis *analysis, const State *state, const Action *action, Bag *successors) {
    State *before = transfer_prepare(analysis, state, action);
    if (action->shared_mask != 0) {
        thresholds_learn(analysis->thresholds, before->facts, action->test);
    }
    fresh_take(analysis, before, action);
    if (analysis->is_recording) {
        blanks_check_reads(analysis, before, action);
    }
    if (!narrow(analysis, before, action->guard)) {
        state_free(before);
        return;
    }
    for (guint i = 0; !term_is_true(action->test) && i < action->cells->len; i++) {
        facts_separate(before->facts, action->cells->pdata[i]);
    }
    g_autoptr(Bag) holding = bag_new();
    g_autoptr(Bag) cases = bag_new();
    if (analysis->is_recording) {
        conjectures_test(analysis, before, action);
    }
    if (action->step->kind == STEP_JOIN) {
        threads_join(analysis, before, action, holding);
    } else {
        locks_take(analysis, before, action, holding);
    }
    while (holding->len > 0) {
        split_cases(analysis, g_ptr_array_steal_index(holding, 0), action, case_depth(analysis),
                    cases);
    }
    while (cases->len > 0) {
        State *next = g_ptr_array_steal_index(cases, 0);
        take_step(analysis, next, action);
        if (next->facts->is_contradictory) {
            state_free(next);
        } else {
            g_ptr_array_add(successors, next);
        }
    }
}
