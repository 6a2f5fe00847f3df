#include "portfolio/refine/search/view.h"

#include "portfolio/invariants/projection.h"
#include "portfolio/refine/search/graph.h"

enum { MAX_DOUBTFUL = 3 }; /* threads, whose cases multiply */

typedef struct {
    ReductionView public;
    Product *product;
    Graph graph;
    GHashTable *tests; /* Transition, by its guard */
} View;

static NodeId node_for(View *view, const State *state) {
    NodeId id = graph_find_equal(&view->graph, state);
    return id != NO_ID ? id : graph_add(&view->graph, state);
}

/* A weaker formula, in which those facts are true. */
static Term taking_for_granted(const GPtrArray *facts, Term formula) {
    if (terms_have(facts, formula)) {
        return term_true();
    }
    if (formula->kind != TERM_AND && formula->kind != TERM_OR) {
        return formula;
    }
    g_autofree Term *parts = g_new(Term, formula->arity);
    for (uint32_t i = 0; i < formula->arity; i++) {
        parts[i] = taking_for_granted(facts, formula->arguments[i]);
    }
    return term_rebuild(formula, parts);
}

/* A simple formula that holds wherever the thread wakes up after the step. */
static Term waking_condition(const View *view, const Expansion *expansion, unsigned thread) {
    Product *product = view->product;
    LocationId location = expansion->from.control->locations[thread];
    const GPtrArray *sleepers = actions_at(product->actions, thread, location);
    Term wakes = term_boolean(!program_location(product->proof->program, location)->is_in_loop);
    for (guint i = 0; i < sleepers->len && !term_is_true(wakes); i++) {
        const Action *sleeper = sleepers->pdata[i];
        const Action *step = expansion->edge->action;
        if (sleeper->kind == ACTION_MOVE &&
            !commutation_holds(product->commutation, RELATION_CONCRETE, step, sleeper,
                               expansion->from.known)) {
            g_autoptr(GPtrArray) guards = g_ptr_array_new();
            terms_add_conjuncts(guards, step->transition.guard);
            terms_add_conjuncts(guards, sleeper->transition.guard);
            Term violation = commutation_violation(product->commutation, step, sleeper);
            wakes = term_or(wakes, taking_for_granted(guards, violation));
        }
    }
    return wakes;
}

static const Transition *test_for(View *view, Term condition) {
    Transition *test = g_hash_table_lookup(view->tests, condition);
    if (test == NULL && !term_is_true(condition)) {
        test = g_new(Transition, 1);
        *test = (Transition){THREAD_NONE, NO_ID, condition, NULL, 0};
        g_hash_table_insert(view->tests, (gpointer)condition, test);
    }
    return test;
}

typedef struct {
    View *view;
    const Expansion *expansion;
    GArray *edges;
} Listing;

/* Adds an edge for each choice of which of the `doubtful` threads stay asleep. */
static void add_cases(const Listing *listing, State target, ThreadSet doubtful, Term condition) {
    View *view = listing->view;
    if (doubtful == 0) {
        ReductionEdge edge = {&listing->expansion->edge->action->transition,
                              node_for(view, &target), test_for(view, condition)};
        g_array_append_val(listing->edges, edge);
        return;
    }
    unsigned thread = thread_set_take(&doubtful);
    Term wakes = waking_condition(view, listing->expansion, thread);
    Term sleeps = project_for_all_inputs(view->public.program, term_not(wakes));
    add_cases(listing, target, doubtful,
              term_is_false(sleeps) ? condition : term_and(condition, wakes));
    if (!term_is_false(sleeps)) {
        sleep_map_add(&target.sleep, thread, target.budget);
        add_cases(listing, target, doubtful, term_and(condition, sleeps));
    }
}

static void list_cases(View *view, uint32_t id, bool is_conditional, GArray *edges) {
    State state = graph_node(&view->graph, id)->state;
    for (uint32_t i = 0; i < state.control->alarm_count; i++) {
        const Action *alarm = state.control->alarms[i];
        if (!view->product->is_muted[alarm->step->id]) {
            g_array_append_vals(edges, &(ReductionEdge){&alarm->transition, NO_ID, NULL}, 1);
        }
    }
    for (Expansion expansion = expansion_start(view->product, &state);
         expansion_advance(&expansion);) {
        State target = expansion_target(view->product, &expansion, state.known, state.budget);
        ThreadSet woken = sleep_map_threads(&expansion.sleepy) & ~sleep_map_threads(&target.sleep);
        bool splits = is_conditional && __builtin_popcountll(woken) <= MAX_DOUBTFUL;
        add_cases(&(Listing){view, &expansion, edges}, target, splits ? woken : 0, term_true());
    }
}

static void list_edges(void *view, uint32_t id, GArray *edges) {
    list_cases(view, id, false, edges);
}

static void list_conditional_edges(void *view, uint32_t id, GArray *edges) {
    list_cases(view, id, true, edges);
}

static uint32_t control_of(void *context, uint32_t id) {
    return graph_node(&((View *)context)->graph, id)->state.control->id;
}

ReductionView *view_new(Product *product) {
    View *view = g_new(View, 1);
    Edge start = controls_start(product->controls);
    bool is_conditional =
        product->sleep != SLEEP_NONE &&
        (product->commute == COMMUTE_CONDITIONAL || product->commute == COMMUTE_STRATIFIED);
    *view = (View){{&product->instances->program, &start.action->transition, list_edges,
                    is_conditional ? list_conditional_edges : NULL, control_of, view,
                    product->instances->any_index},
                   product,
                   graph_empty(),
                   g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    graph_add(&view->graph, &(State){.control = start.target,
                                     .known = hoare_nothing(product->hoare),
                                     .budget = product->level_count - 1});
    return &view->public;
}

void view_free(ReductionView *view) {
    graph_clear(&((View *)view->context)->graph);
    g_hash_table_unref(((View *)view->context)->tests);
    g_free(view->context);
}
