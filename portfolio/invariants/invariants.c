#include "portfolio/invariants/invariants.h"

#include "portfolio/invariants/conjecture.h"

enum {
    MAX_RUN_LENGTH = 60,
    MAX_VISITS_OBSERVED = 10, /* of one node in one run */
    MAX_RUNS = 120,
    IDLE_RUNS = 12, /* runs stop after this many in a row have taught nothing */
    EXIT_ODDS = 6,  /* where a run may choose, it leaves a loop once in so many rounds */
    MAX_COUNTEREXAMPLES = 400,
};

typedef struct {
    Prover *prover;
    const Flow *flow;
    GRand *random;
    Sample *sample;
    GArray *vocabularies;   /* by node */
    GPtrArray *conjectures; /* by node */
    GPtrArray *live;        /* by node */
    const bool *is_cyclic;  /* by arc */
    bool *is_unchecked;     /* by arc */
} Guesser;

static void note_weakening(Guesser *guesser, uint32_t node) {
    for (guint i = 0; i < guesser->flow->arcs->len; i++) {
        const Arc *arc = flow_arc(guesser->flow, i);
        guesser->is_unchecked[i] |= arc->from == node && !arc->is_optional;
    }
}

static bool admit(Guesser *guesser, uint32_t node) {
    bool has_changed = conjecture_admit(guesser->conjectures->pdata[node], guesser->sample);
    if (has_changed) {
        note_weakening(guesser, node);
    }
    return has_changed;
}

static const Vocabulary *vocabulary_at(const Guesser *guesser, uint32_t node) {
    return &g_array_index(guesser->vocabularies, Vocabulary, node);
}

/* Admits a state of a real run. Facts about ranges are tried at cells near each end. */
static bool observe(Guesser *guesser, uint32_t node) {
    const Vocabulary *vocabulary = vocabulary_at(guesser, node);
    bool has_changed = vocabulary->any_index == NULL && admit(guesser, node);
    for (guint i = 0; i < vocabulary->ends->len; i++) {
        Term offset = term_integer(g_rand_int_range(guesser->random, -2, 1));
        sample_set(guesser->sample, vocabulary->any_index,
                   term_add(terms_at(vocabulary->ends, i), offset));
        has_changed |= admit(guesser, node);
    }
    return has_changed;
}

/* Takes an arc at random, and returns its target; NO_ID if none can run. */
static uint32_t take_some_arc(Guesser *guesser, uint32_t node) {
    guint count = guesser->flow->arcs->len;
    g_autoptr(GPtrArray) arcs = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        if (flow_arc(guesser->flow, i)->from == node && !flow_arc(guesser->flow, i)->is_optional) {
            gint place = g_rand_int_range(guesser->random, 0, (gint)arcs->len + 1);
            g_ptr_array_insert(arcs, place, (gpointer)flow_arc(guesser->flow, i));
        }
    }
    bool prefers_exit = g_rand_int_range(guesser->random, 0, EXIT_ODDS) == 0;
    for (guint i = 0; i < arcs->len * 2; i++) {
        const Arc *arc = arcs->pdata[i % arcs->len];
        bool is_preferred = guesser->is_cyclic[arc - flow_arc(guesser->flow, 0)] != prefers_exit;
        if (is_preferred == (i < arcs->len) && sample_run(guesser->sample, arc->effect)) {
            return arc->to;
        }
    }
    return NO_ID;
}

typedef enum { RUN_IDLE, RUN_INSTRUCTIVE, RUN_BAD } RunOutcome;

static RunOutcome run_on(Guesser *guesser, uint32_t node) {
    g_autofree unsigned *visits = g_new0(unsigned, guesser->flow->node_count);
    bool has_learnt = false;
    for (unsigned length = 0; length < MAX_RUN_LENGTH; length++) {
        node = take_some_arc(guesser, node);
        if (node == NO_ID || node == FLOW_BAD) {
            break;
        }
        has_learnt |= visits[node]++ < MAX_VISITS_OBSERVED && observe(guesser, node);
    }
    if (node == FLOW_BAD) {
        return RUN_BAD;
    }
    return has_learnt ? RUN_INSTRUCTIVE : RUN_IDLE;
}

/* False if a run reaches the bad node. */
static bool run_from_entry(Guesser *guesser) {
    for (unsigned run = 0, idle = 0;
         run < MAX_RUNS && idle < IDLE_RUNS && !prover_is_late(guesser->prover); run++) {
        sample_reset(guesser->sample);
        RunOutcome outcome = run_on(guesser, FLOW_ENTRY);
        if (outcome == RUN_BAD) {
            return false;
        }
        idle = outcome == RUN_IDLE ? idle + 1 : 0;
    }
    return true;
}

static const GPtrArray *facts_at(const Guesser *guesser, uint32_t node) {
    return conjecture_facts(guesser->conjectures->pdata[node]);
}

/* Puts the sample in the state after the arc, as the solver's model has it. */
static bool load_model(Guesser *guesser, const Arc *arc) {
    const GPtrArray *live = guesser->live->pdata[arc->to];
    sample_reset(guesser->sample);
    Term any_index = vocabulary_at(guesser, arc->to)->any_index;
    for (guint i = 0; i < live->len + (any_index != NULL); i++) {
        Term variable = i < live->len ? terms_at(live, i) : any_index;
        Term value = solver_value(guesser->prover->solver, effect_apply(arc->effect, variable));
        if (value == NULL) {
            return false;
        }
        sample_set(guesser->sample, variable, value);
    }
    return true;
}

static bool is_upheld(Prover *prover, Term premise, Term goal) {
    bool is_implied = prover_open(prover, term_and(premise, term_not(goal))) == SOLVER_UNSAT;
    solver_pop(prover->solver);
    return is_implied;
}

/* Retracts the facts that the solver's model breaks; without a model, those it cannot prove. */
static bool retract_facts(Guesser *guesser, const Arc *arc, const GPtrArray *facts, Term premise) {
    bool has_retracted = false;
    for (guint i = 0; i < facts->len; i++) {
        Term goal = effect_apply(arc->effect, terms_at(facts, i));
        if (premise == NULL ? solver_value(guesser->prover->solver, goal) != term_true()
                            : !is_upheld(guesser->prover, premise, goal)) {
            conjecture_retract(guesser->conjectures->pdata[arc->to], terms_at(facts, i));
            note_weakening(guesser, arc->to);
            has_retracted = true;
        }
    }
    return has_retracted;
}

/* Puts in `doubted` the target's facts that do not plainly follow, and returns what they ask of
 * the state before the arc. */
static Term doubts_about(Guesser *guesser, const Arc *arc, GPtrArray *doubted) {
    const GPtrArray *before = facts_at(guesser, arc->from);
    const GPtrArray *after = facts_at(guesser, arc->to);
    g_autoptr(GPtrArray) goals = g_ptr_array_new();
    for (guint i = 0; i < after->len; i++) {
        Term goal = effect_apply(arc->effect, terms_at(after, i));
        if (!term_is_true(goal) && !terms_have(before, goal)) {
            terms_append(doubted, terms_at(after, i));
            terms_append(goals, goal);
        }
    }
    return terms_conjunction(goals);
}

typedef enum { ARC_HOLDS, ARC_WEAKENED, ARC_HOPELESS } ArcOutcome;

static ArcOutcome learn_from_model(Guesser *guesser, const Arc *arc, const GPtrArray *doubted) {
    if (load_model(guesser, arc) && admit(guesser, arc->to)) {
        /* The state meets the final invariant too, so all that follows it must. But a model meets
         * universal facts only at some cells. */
        bool can_run = vocabulary_at(guesser, arc->to)->any_index == NULL;
        return can_run && run_on(guesser, arc->to) == RUN_BAD ? ARC_HOPELESS : ARC_WEAKENED;
    }
    return retract_facts(guesser, arc, doubted, NULL) ? ARC_WEAKENED : ARC_HOPELESS;
}

static Term premise_for(const Guesser *guesser, const Arc *arc, Term goal) {
    const GPtrArray *facts = facts_at(guesser, arc->from);
    Term guard = terms_conjunction(arc->effect->guards);
    Term question = term_and(guard, term_not(goal));
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    terms_append(premises, guard);
    for (guint i = 0; i < facts->len; i++) {
        terms_append(premises,
                     fact_with_instances(terms_at(facts, i), guesser->prover->any_index, question));
    }
    return terms_conjunction(premises);
}

static ArcOutcome check_arc(Guesser *guesser, const Arc *arc) {
    g_autoptr(GPtrArray) doubted = g_ptr_array_new();
    Term goal = doubts_about(guesser, arc, doubted);
    Term premise = premise_for(guesser, arc, goal);
    SolverAnswer answer = prover_open(guesser->prover, term_and(premise, term_not(goal)));
    ArcOutcome outcome = answer == SOLVER_UNSAT ? ARC_HOLDS : ARC_HOPELESS;
    if (answer == SOLVER_SAT && arc->to != FLOW_BAD) {
        outcome = learn_from_model(guesser, arc, doubted);
    }
    solver_pop(guesser->prover->solver);
    if (answer == SOLVER_UNKNOWN && arc->to != FLOW_BAD) {
        outcome = retract_facts(guesser, arc, doubted, premise) ? ARC_WEAKENED : ARC_HOLDS;
    }
    return outcome;
}

/* Conjectures only get weaker, so one that lets a run into the bad node is best found at once. */
static uint32_t next_unchecked(const Guesser *guesser) {
    uint32_t next = NO_ID;
    for (guint i = guesser->flow->arcs->len; i-- > 0;) {
        if (guesser->is_unchecked[i]) {
            next = i;
            if (flow_arc(guesser->flow, i)->to == FLOW_BAD) {
                break;
            }
        }
    }
    return next;
}

static bool make_inductive(Guesser *guesser) {
    unsigned counterexamples = 0;
    for (uint32_t i = next_unchecked(guesser); i != NO_ID; i = next_unchecked(guesser)) {
        guesser->is_unchecked[i] = false;
        ArcOutcome outcome = check_arc(guesser, flow_arc(guesser->flow, i));
        guesser->is_unchecked[i] |= outcome == ARC_WEAKENED;
        counterexamples += outcome == ARC_WEAKENED;
        if (outcome == ARC_HOPELESS || counterexamples > MAX_COUNTEREXAMPLES ||
            prover_is_late(guesser->prover)) {
            return false;
        }
    }
    return true;
}

InvariantStatus invariants_guess(Prover *prover, const Flow *flow, GuessLevel level, GRand *random,
                                 GPtrArray *invariants) {
    g_autoptr(GArray) vocabularies = vocabularies_new(flow, level, prover->any_index);
    if (vocabularies == NULL) {
        return INVARIANTS_TOO_WEAK;
    }
    g_autoptr(GPtrArray) conjectures =
        g_ptr_array_new_with_free_func((GDestroyNotify)conjecture_free);
    for (uint32_t node = 0; node < flow->node_count; node++) {
        g_ptr_array_add(conjectures,
                        conjecture_new(&g_array_index(vocabularies, Vocabulary, node)));
    }
    conjecture_retract(conjectures->pdata[FLOW_ENTRY], term_false());
    g_autoptr(Sample) sample = sample_new(flow->program, random);
    g_autoptr(GPtrArray) live = flow_live_variables(flow);
    g_autofree bool *is_cyclic = flow_cyclic_arcs(flow);
    g_autofree bool *is_unchecked = g_new(bool, flow->arcs->len);
    for (guint i = 0; i < flow->arcs->len; i++) {
        is_unchecked[i] = !flow_arc(flow, i)->is_optional;
    }
    Guesser guesser = {prover,      flow, random,    sample,      vocabularies,
                       conjectures, live, is_cyclic, is_unchecked};
    if (!run_from_entry(&guesser)) {
        return INVARIANTS_NONE;
    }
    if (!make_inductive(&guesser)) {
        return INVARIANTS_TOO_WEAK;
    }
    for (uint32_t node = 0; node < flow->node_count; node++) {
        terms_add_all(invariants->pdata[node], facts_at(&guesser, node));
    }
    return INVARIANTS_FOUND;
}
