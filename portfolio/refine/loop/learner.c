#include "portfolio/refine/loop/learner.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/refine/loop/journal.h"
#include "portfolio/refine/search/view.h"
#include "shared/solver/work.h"

enum {
    MAX_ATTEMPTS = 4,
    /* A proof that meets ever longer paths of the same actions this often is unrolling a loop. */
    UNROLLINGS = 3,
    CHEAP_REFUTATION_MS = 2,
    MAX_SWAP_ATTEMPTS = 3, /* for one pair of actions */
};

struct Learner {
    Product *product;
    Port *port;
    ReductionView *view;
    PredicateSource *source;
    GHashTable *meetings; /* Meeting, by the signature of a path */
    GHashTable *swaps;    /* Swap, by its violation */
    GPtrArray *transitions;
    GArray *controls;
    bool has_even_seed;
    bool is_unrolling;
    unsigned refutation_count;
    double refutation_ms;
};

typedef struct {
    guint longest;
    unsigned growths;
} Meeting;

/* That two actions do not commute, as an alarm for a predicate source to rule out. */
typedef struct {
    Transition alarm;
    unsigned attempts;
} Swap;

Learner *learner_new(Product *product, const Strategy *strategy, Port *port, Ledger *ledger) {
    Learner *learner = g_new(Learner, 1);
    ReductionView *view = view_new(product);
    *learner = (Learner){
        .product = product,
        .port = port,
        .view = view,
        .source =
            predicate_source_new(strategy->choices[AXIS_PREDICATES], view, ledger, strategy->seed),
        .has_even_seed = strategy->seed % 2 == 0,
        .meetings = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .swaps = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .transitions = g_ptr_array_new(),
        .controls = g_array_new(false, false, sizeof(uint32_t)),
    };
    return learner;
}

void learner_free(Learner *learner) {
    predicate_source_free(learner->source);
    view_free(learner->view);
    g_hash_table_unref(learner->meetings);
    g_hash_table_unref(learner->swaps);
    g_ptr_array_unref(learner->transitions);
    g_array_unref(learner->controls);
    g_free(learner);
}

/* The first `length` legs. Valid until the next call. */
static Trace trace_of(Learner *learner, const GArray *path, guint length) {
    g_ptr_array_set_size(learner->transitions, 0);
    g_array_set_size(learner->controls, 0);
    for (guint i = 0; i < length; i++) {
        const Leg *leg = path_leg(path, i);
        uint32_t control = leg->from == NULL ? NO_ID : leg->from->id;
        g_ptr_array_add(learner->transitions, (gpointer)&leg->action->transition);
        g_array_append_val(learner->controls, control);
    }
    return (Trace){learner->product->proof->program,
                   (const Transition *const *)learner->transitions->pdata, length,
                   &g_array_index(learner->controls, uint32_t, 0)};
}

TraceStatus learner_check(Learner *learner, const Instances *instances, const GArray *path,
                          Values *values) {
    Trace trace = trace_of(learner, path, path->len);
    trace.program = &instances->program;
    return trace_check(learner->source, &trace, values->initial,
                       (GArray *const *)values->inputs->pdata);
}

/* The same for paths with the same set of actions. */
static guint signature_of(const GArray *path) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint signature = 0;
    for (guint i = 0; i < path->len; i++) {
        const Action *action = path_leg(path, i)->action;
        if (g_hash_table_add(seen, (gpointer)action)) {
            guint mixed = (action->id + 1) * 0x9E3779B1U;
            signature += mixed ^ (mixed >> 15U);
        }
    }
    return signature;
}

static void watch_for_unrolling(Learner *learner, const GArray *path) {
    gpointer key = GUINT_TO_POINTER(signature_of(path));
    Meeting *meeting = g_hash_table_lookup(learner->meetings, key);
    if (meeting == NULL) {
        meeting = g_new0(Meeting, 1);
        g_hash_table_insert(learner->meetings, key, meeting);
    }
    if (path->len > meeting->longest) {
        meeting->longest = path->len;
        if (++meeting->growths == UNROLLINGS) {
            learner->is_unrolling = true;
            learner->port->yield(learner->port);
        }
    }
}

/* Keeps the predicates even where a local in them is dead. */
static void let_linger(Product *product, const PredicateSet *predicates) {
    predicate_set_unite(&product->proof->lingering, predicates);
    product_restart(product);
}

/* Adds variants that more traces keep true: a counter that starts at 0 often stays at or above it,
 * and what holds after a choice often holds whichever way it goes. */
static void add_variants(GPtrArray *predicates) {
    for (guint i = predicates->len; i-- > 0;) {
        Term formula = terms_at(predicates, i);
        if (formula->kind == TERM_IS_ZERO && formula->arguments[0]->kind == TERM_VARIABLE) {
            terms_add(predicates, term_at_most(term_integer(0), formula->arguments[0]));
        }
        g_autoptr(GPtrArray) choices = g_ptr_array_new();
        terms_add_subterms(choices, formula, TERM_CHOICE);
        for (unsigned way = 1; formula->kind == TERM_OR && choices->len == 1 && way <= 2; way++) {
            Term choice = terms_at(choices, 0);
            terms_add(predicates, formula_replace(formula, choice, choice->arguments[way]));
        }
    }
}

static bool goes_round_loop(const GArray *path) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < path->len; i++) {
        if (!g_hash_table_add(seen, (gpointer)path_leg(path, i)->action)) {
            return true;
        }
    }
    return false;
}

static void mark_unrolled(Proof *proof, uint32_t first) {
    for (uint32_t number = first; number < proof->predicate_count; number++) {
        predicate_set_add(&proof->unrolled, number);
    }
}

static bool refute(Learner *learner, const GArray *path) {
    Product *product = learner->product;
    Trace trace = trace_of(learner, path, path->len);
    for (unsigned attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        g_autoptr(GPtrArray) predicates = g_ptr_array_new();
        bool is_general = predicates_for_trace(learner->source, &trace, attempt, predicates);
        uint32_t first_new = product->proof->predicate_count;
        add_variants(predicates);
        journal_predicates(product->proof, predicates);
        PredicateSet added = product_learn(product, predicates);
        if (!is_general && goes_round_loop(path)) {
            mark_unrolled(product->proof, first_new);
        }
        if (path_is_refuted(product, path)) {
            return true;
        }
        let_linger(product, &added);
        if (path_is_refuted(product, path)) {
            return true;
        }
    }
    return false;
}

bool learner_refute(Learner *learner, const GArray *path) {
    watch_for_unrolling(learner, path);
    double start_ms = work_ms();
    bool is_refuted = refute(learner, path);
    learner->refutation_ms += work_ms() - start_ms;
    learner->refutation_count++;
    return is_refuted;
}

/* A variable that enters the proof is no longer left out by the abstract relation. */
static bool blunts_abstraction(const Product *product, const GPtrArray *predicates) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    for (guint i = 0; i < predicates->len; i++) {
        term_collect_variables(terms_at(predicates, i), variables);
    }
    bool has_new = false;
    for (guint i = 0; i < variables->len; i++) {
        has_new |= !g_hash_table_contains(product->proof->mentioned, variables->pdata[i]);
    }
    return has_new && commutation_has_abstracted(product->commutation);
}

/* The proof refuses a formula that is not about this program's state. */
static void keep_those_of(const Proof *proof, GPtrArray *predicates) {
    for (guint i = predicates->len; i-- > 0;) {
        if (proof_find(proof, terms_at(predicates, i)) == NO_ID) {
            g_ptr_array_remove_index(predicates, i);
        }
    }
}

/* An adopted predicate can stand in the way of the invariant that a guess would have found. So half
 * of a crew go on as they would alone. */
static bool prefers_own_predicates(const Learner *learner) {
    return (learner->has_even_seed && predicate_source_guesses(learner->source)) ||
           learner->refutation_ms < learner->refutation_count * CHEAP_REFUTATION_MS;
}

bool learner_adopt(Learner *learner, Pool *pool, const GArray *path) {
    Product *product = learner->product;
    if (prefers_own_predicates(learner) && !learner->is_unrolling) {
        return false;
    }
    g_autoptr(GPtrArray) predicates = g_ptr_array_new();
    unsigned triple_count = pool_find_refutation(pool, path, predicates);
    if (triple_count == 0 || (!learner->is_unrolling && blunts_abstraction(product, predicates))) {
        return false;
    }
    journal_predicates(product->proof, predicates);
    product_learn(product, predicates);
    if (!path_is_refuted(product, path)) {
        return false;
    }
    keep_those_of(product->proof, predicates);
    predicate_source_note(learner->source, predicates);
    learner->port->count(learner->port, "triples_adopted", triple_count);
    return true;
}

static bool is_in_loop(const Learner *learner, const Action *action) {
    return program_location(learner->product->proof->program, action->step->from)->is_in_loop;
}

static Swap *swap_for(Learner *learner, const Action *step, Term violation) {
    Swap *swap = g_hash_table_lookup(learner->swaps, violation);
    if (swap == NULL) {
        swap = g_new(Swap, 1);
        *swap = (Swap){{step->transition.thread, step->transition.step, violation, NULL, 0}, 0};
        g_hash_table_insert(learner->swaps, (gpointer)violation, swap);
    }
    return swap;
}

static TraceStatus status_of(Learner *learner, const Trace *trace) {
    g_autoptr(Values) values = values_new(trace->length);
    return trace_check(learner->source, trace, values->initial,
                       (GArray *const *)values->inputs->pdata);
}

/* Tries to prove that the leg at `position` commutes with the sleeper, after the legs before it. */
static bool learn_swap(Learner *learner, const GArray *path, guint position,
                       const Action *sleeper) {
    Product *product = learner->product;
    const Action *step = path_leg(path, position)->action;
    Term violation = commutation_violation(product->commutation, step, sleeper);
    Swap *swap = term_is_constant(violation) ? NULL : swap_for(learner, step, violation);
    if (swap == NULL || swap->attempts == MAX_SWAP_ATTEMPTS ||
        path_commutes_at(product, path, position, sleeper)) {
        return false;
    }
    /* After legs that cannot run, everything commutes, for reasons that hold nowhere else. */
    Trace trace = trace_of(learner, path, position + 1);
    if (status_of(learner, &trace) != TRACE_FEASIBLE) {
        return false;
    }
    learner->transitions->pdata[position] = &swap->alarm;
    if (status_of(learner, &trace) != TRACE_INFEASIBLE) {
        swap->attempts = MAX_SWAP_ATTEMPTS;
        return false;
    }
    swap->attempts++;
    g_autoptr(GPtrArray) predicates = g_ptr_array_new();
    if (!predicates_for_trace(learner->source, &trace, 0, predicates)) {
        return false; /* a swap that holds only in this round of a loop is not worth its predicates
                       */
    }
    journal_swap(product->proof, violation);
    journal_predicates(product->proof, predicates);
    product_learn(product, predicates);
    return path_commutes_at(product, path, position, sleeper);
}

static bool learn_swaps_at(Learner *learner, const GArray *path, guint position, unsigned woken) {
    const Leg *leg = path_leg(path, position);
    const GPtrArray *sleepers =
        actions_at(learner->product->actions, woken, leg->from->locations[woken]);
    bool has_learned = false;
    for (guint i = 0; i < sleepers->len; i++) {
        const Action *sleeper = sleepers->pdata[i];
        if (sleeper->kind == ACTION_MOVE && is_in_loop(learner, sleeper)) {
            has_learned |= learn_swap(learner, path, position, sleeper);
        }
    }
    return has_learned;
}

bool learner_reduce(Learner *learner, const GArray *path) {
    CommuteKind commute = learner->product->commute;
    if (commute != COMMUTE_CONDITIONAL && commute != COMMUTE_STRATIFIED) {
        return false;
    }
    for (guint position = 1; position + 1 < path->len; position++) {
        const Leg *leg = path_leg(path, position);
        for (ThreadSet rest = leg->woken; rest;) {
            if (learn_swaps_at(learner, path, position, thread_set_take(&rest))) {
                return true;
            }
        }
    }
    return false;
}
