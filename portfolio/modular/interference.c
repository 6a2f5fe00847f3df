/* The effects of steps on shared variables, and which facts survive them. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

/* A step, as threads with certain claims take it. */
typedef struct {
    const Action *action;
    ClaimSet claims;
    Bag *before;             /* one state, in which the guard holds */
    State *foreign;          /* the same as others see it; NULL until it is needed */
    GHashTable *survivors;   /* formula -> whether it survives this effect, whatever else holds */
    uint64_t last_relied_on; /* the last round in which a fact was found to survive it */
} Effect;

/* The effects that assign one variable. */
typedef struct {
    GPtrArray *effects;
    uint64_t last_consulted; /* a round */
} Writers;

struct Interference {
    GPtrArray *effects;
    GHashTable *writers; /* Term -> Writers */
};

static void forget_conclusions(Effect *effect) {
    g_clear_pointer(&effect->foreign, state_free);
    g_hash_table_remove_all(effect->survivors);
}

static void free_effect(void *pointer) {
    Effect *effect = pointer;
    forget_conclusions(effect);
    g_hash_table_unref(effect->survivors);
    g_ptr_array_unref(effect->before);
    g_free(effect);
}

static void free_writers(void *pointer) {
    g_ptr_array_unref(((Writers *)pointer)->effects);
    g_free(pointer);
}

Interference *interference_new(void) {
    Interference *interference = g_new(Interference, 1);
    interference->effects = g_ptr_array_new_with_free_func(free_effect);
    interference->writers = g_hash_table_new_full(NULL, NULL, NULL, free_writers);
    return interference;
}

void interference_free(Interference *interference) {
    g_hash_table_unref(interference->writers);
    g_ptr_array_unref(interference->effects);
    g_free(interference);
}

static Writers *writers_of(const Interference *interference, Term variable) {
    Writers *writers = g_hash_table_lookup(interference->writers, variable);
    if (writers == NULL) {
        writers = g_new0(Writers, 1);
        writers->effects = g_ptr_array_new();
        g_hash_table_insert(interference->writers, (gpointer)variable, writers);
    }
    return writers;
}

static Effect *find_effect(const Writers *writers, const Action *action, ClaimSet claims) {
    for (guint i = 0; i < writers->effects->len; i++) {
        Effect *effect = writers->effects->pdata[i];
        if (effect->action == action && effect->claims == claims) {
            return effect;
        }
    }
    return NULL;
}

static Effect *new_effect(Interference *interference, const Action *action, ClaimSet claims) {
    Effect *effect = g_new(Effect, 1);
    *effect = (Effect){action, claims, bag_new(), NULL, g_hash_table_new(NULL, NULL), 0};
    g_ptr_array_add(interference->effects, effect);
    return effect;
}

void interference_record(Analysis *analysis, const State *before, const Action *action) {
    Effect *effect = NULL;
    for (guint i = 0; (before->claims & COMPANY) != 0 && i < action->targets->len; i++) {
        if (!model_is_shared(analysis->model, action->targets->pdata[i])) {
            continue;
        }
        Writers *writers = writers_of(analysis->interference, action->targets->pdata[i]);
        Effect *known = find_effect(writers, action, before->claims);
        if (known != NULL) {
            effect = known;
            break;
        }
        effect =
            effect != NULL ? effect : new_effect(analysis->interference, action, before->claims);
        g_ptr_array_add(writers->effects, effect);
        analysis->has_changed |= writers->last_consulted == analysis->round;
    }
    if (effect != NULL && analysis_has(analysis, DETAIL_INVARIANTS) &&
        bag_accumulate(effect->before, state_copy(before), 1, analysis->round,
                       analysis->thresholds)) {
        analysis->has_changed |= effect->last_relied_on == analysis->round;
        forget_conclusions(effect);
    }
}

static const State *foreign_state(const Analysis *analysis, Effect *effect) {
    if (effect->foreign == NULL) {
        g_autoptr(State) state = state_copy(bag_at(effect->before, 0));
        /* Locks that the step takes are among its claims, though they are still free. */
        state->claims &= ~claims_select(analysis->claims, state->claims, CLAIM_LOCK, NULL);
        claims_assume(analysis->claims, state, UINT64_MAX);
        effect->foreign = state_new(foreign_facts(analysis->model, state->facts), effect->claims);
    }
    return effect->foreign;
}

typedef struct {
    const Model *model;
    const Action *action;
} Rewriting;

static Term value_after(Term variable, void *context) {
    const Rewriting *rewriting = context;
    return model_is_shared(rewriting->model, variable)
               ? foreign_term(rewriting->model, action_value(rewriting->action, variable))
               : NULL;
}

/* Which objects the two threads cannot both know, among those written and those spoken of. */
static Term secrecy(const Analysis *analysis, const State *own, const Effect *effect,
                    Term formula) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (guint i = 0; i < effect->action->targets->len; i++) {
        Term target = effect->action->targets->pdata[i];
        if (sort_dimensions(target->sort) > 0 && has_part(formula, target)) {
            collect_written_cells(target, effect->action->values->pdata[i], cells);
        }
    }
    Term secrets = term_true();
    for (guint i = 0; i < cells->len; i++) {
        Term object = foreign_term(analysis->model, cell_object(cells->pdata[i]));
        secrets = term_and(secrets, claims_secrecy(analysis->claims, own->claims, false, object));
    }
    g_ptr_array_set_size(cells, 0);
    collect_cells(formula, cells);
    for (guint i = 0; i < cells->len; i++) {
        Term object = cell_object(cells->pdata[i]);
        secrets = term_and(secrets, claims_secrecy(analysis->claims, effect->claims, true, object));
    }
    return secrets;
}

/* An effect that may strike a state, with what is known of both at once. */
typedef struct {
    Effect *effect;
    Facts *both; /* NULL until it is needed */
} Threat;

static bool needs_context(const Analysis *analysis, Term formula) {
    return analysis_has(analysis, DETAIL_COUNTERS) || find_part(formula, TERM_SELECT) != NULL;
}

static bool survives(Analysis *analysis, const State *rest, Threat *threat, Term formula) {
    Effect *effect = threat->effect;
    unsigned depth = analysis->effort->proof_depth;
    gpointer known = NULL;
    bool is_known = g_hash_table_lookup_extended(effect->survivors, formula, NULL, &known);
    if (is_known && (known != NULL || !needs_context(analysis, formula))) {
        return known != NULL;
    }
    Term after =
        term_substitute(formula, value_after, &(Rewriting){analysis->model, effect->action});
    Term breaks = term_and(formula, term_not(after));
    const State *foreign = foreign_state(analysis, effect);
    bool always = !is_known && facts_refute(foreign->facts, breaks, depth);
    g_hash_table_insert(effect->survivors, (gpointer)formula, GINT_TO_POINTER(always));
    if (always || !needs_context(analysis, formula)) {
        return always;
    }
    threat->both = threat->both != NULL ? threat->both : analysis_conjoin(analysis, rest, foreign);
    return facts_refute(threat->both, term_and(breaks, secrecy(analysis, rest, effect, formula)),
                        depth);
}

static bool survives_all(Analysis *analysis, const State *rest, GArray *threats, Term formula) {
    for (guint i = 0; i < threats->len; i++) {
        Threat *threat = &g_array_index(threats, Threat, i);
        if ((threat->effect->action->shared_mask & formula->variable_mask) != 0 &&
            !survives(analysis, rest, threat, formula)) {
            return false;
        }
    }
    for (guint i = 0; i < threats->len; i++) {
        Effect *effect = g_array_index(threats, Threat, i).effect;
        if ((effect->action->shared_mask & formula->variable_mask) != 0) {
            effect->last_relied_on = analysis->round;
        }
    }
    return true;
}

static void clear_threat(void *threat) { g_clear_pointer(&((Threat *)threat)->both, facts_free); }

/* Appends the effects on `variable` that may strike; says whether there are any. */
static bool find_threats(Analysis *analysis, const State *state, LocationId location, Term variable,
                         GArray *threats) {
    Writers *writers = writers_of(analysis->interference, variable);
    bool is_threatened = false;
    for (guint i = 0; i < writers->effects->len; i++) {
        Threat threat = {writers->effects->pdata[i], NULL};
        if (!analysis_may_meet(analysis, location, state->claims, threat.effect->action->step->from,
                               threat.effect->claims)) {
            continue;
        }
        is_threatened = true;
        if (!analysis_has(analysis, DETAIL_INVARIANTS)) {
            return true;
        }
        bool is_listed = false;
        for (guint j = 0; j < threats->len; j++) {
            is_listed |= g_array_index(threats, Threat, j).effect == threat.effect;
        }
        if (!is_listed) {
            g_array_append_val(threats, threat);
        }
    }
    writers->last_consulted = analysis->round;
    return is_threatened;
}

/* Each side of a bound may survive alone. What always holds is known again whenever it is needed.
 */
static void add_candidates(const Analysis *analysis, const Fact *fact, GPtrArray *candidates) {
    const Facts *global = invariants_global(analysis);
    const Fact *always = global == NULL ? NULL : facts_find(global, fact->form);
    if (fact_is_formula(fact)) {
        if (always == NULL) {
            g_ptr_array_add(candidates, (gpointer)fact->form);
        }
        return;
    }
    Interval sides[] = {{fact->range.low, NUMBER_MAX}, {NUMBER_MIN, fact->range.high}};
    for (unsigned i = 0; i < 2; i++) {
        if (!interval_includes(sides[i], always == NULL ? interval_everything() : always->range)) {
            g_ptr_array_add(candidates,
                            (gpointer)term_within(fact->form, sides[i].low, sides[i].high));
        }
    }
}

static bool mentions_one_of(Term term, const GPtrArray *variables) {
    for (guint i = 0; i < variables->len; i++) {
        if (has_part(term, variables->pdata[i])) {
            return true;
        }
    }
    return false;
}

/* What a failure denies may survive where the facts that imply it do not. */
static void add_goals(const Analysis *analysis, const State *state, LocationId location,
                      const GPtrArray *threatened, GPtrArray *candidates) {
    const GPtrArray *goals = analysis->model->goals;
    for (guint i = 0; analysis_has(analysis, DETAIL_COUNTERS) && i < goals->len; i++) {
        Term goal = goals->pdata[i];
        bool is_apt =
            mentions_one_of(goal, threatened) && !g_ptr_array_find(candidates, goal, NULL);
        for (const Term *each = variables_of(goal); is_apt && *each != NULL; each++) {
            is_apt = model_is_shared(analysis->model, *each) ||
                     liveness_has(analysis->model->liveness, location, (*each)->symbol.variable);
        }
        if (is_apt && facts_imply(state->facts, goal, 1)) {
            g_ptr_array_add(candidates, (gpointer)goal);
        }
    }
}

/* A fact that survives may be assumed in the proof that another does. */
static void restore_survivors(Analysis *analysis, State *state, GArray *threats,
                              GPtrArray *candidates) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (guint i = 0; i < candidates->len;) {
            Term formula = candidates->pdata[i];
            if (!survives_all(analysis, state, threats, formula)) {
                i++;
                continue;
            }
            g_ptr_array_remove_index(candidates, i);
            facts_assume(state->facts, formula);
            for (guint j = 0; j < threats->len; j++) {
                Facts *both = g_array_index(threats, Threat, j).both;
                if (both != NULL) {
                    facts_assume(both, formula);
                    has_grown = analysis_has(analysis, DETAIL_COUNTERS) && i > 0;
                }
            }
        }
    }
}

void interference_apply(Analysis *analysis, State *state, LocationId location) {
    if ((state->claims & COMPANY) == 0) {
        return;
    }
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_autoptr(GArray) threats = g_array_new(FALSE, FALSE, sizeof(Threat));
    g_array_set_clear_func(threats, clear_threat);
    facts_collect_variables(state->facts, variables);
    for (guint i = variables->len; i-- > 0;) {
        if (!model_is_shared(analysis->model, variables->pdata[i]) ||
            !find_threats(analysis, state, location, variables->pdata[i], threats)) {
            g_ptr_array_remove_index(variables, i);
        }
    }
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (uint32_t i = 0; threats->len > 0 && i < state->facts->count; i++) {
        if (mentions_one_of(state->facts->items[i].form, variables)) {
            add_candidates(analysis, &state->facts->items[i], candidates);
        }
    }
    add_goals(analysis, state, location, variables, candidates);
    for (guint i = 0; i < variables->len; i++) {
        facts_forget(state->facts, variables->pdata[i]);
    }
    restore_survivors(analysis, state, threats, candidates);
}
