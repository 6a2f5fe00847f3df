#include "portfolio/refine/search/search.h"

#include "portfolio/refine/search/low_budget.h"

/* A node with edges left to take. */
typedef struct {
    NodeId node;
    Expansion expansion; /* at the first of them; it has no edge if it has yet to start */
} Errand;

typedef struct {
    Product *product;
    Graph graph;      /* of the highest budget */
    Graph low_budget; /* if there are two */
    /* Queues of Errand: with the present number of deviations from the order, and with one more. */
    GArray *present, *deferred;
} Round;

static Round round_new(Product *product) {
    return (Round){product, graph_empty(), graph_empty(), g_array_new(false, false, sizeof(Errand)),
                   g_array_new(false, false, sizeof(Errand))};
}

static void round_clear(Round *round) {
    graph_clear(&round->graph);
    graph_clear(&round->low_budget);
    g_array_unref(round->present);
    g_array_unref(round->deferred);
}

/* The path to node `last` (NO_ID for none), on by `leg`, and to an alarm at `control`. */
static GArray *path_to(const Round *round, NodeId last, Leg leg, const Control *control,
                       const Action *alarm) {
    guint length = 2;
    for (NodeId id = last; id != NO_ID; id = graph_node(&round->graph, id)->parent) {
        length++;
    }
    GArray *path = g_array_set_size(g_array_new(false, true, sizeof(Leg)), length);
    g_array_index(path, Leg, --length) = (Leg){alarm, control, 0};
    g_array_index(path, Leg, --length) = leg;
    for (NodeId id = last; id != NO_ID; id = graph_node(&round->graph, id)->parent) {
        const Node *node = graph_node(&round->graph, id);
        g_array_index(path, Leg, --length) = (Leg){
            node->action,
            node->parent == NO_ID ? NULL : graph_node(&round->graph, node->parent)->state.control,
            node->woken};
    }
    return path;
}

static void enqueue(Round *round, State state, NodeId parent, Leg leg) {
    if (graph_find_cover(&round->graph, &state) != NO_ID) {
        return;
    }
    if (round->product->sleep == SLEEP_REVISIT) {
        graph_merge_sleep(&round->graph, &state);
    }
    graph_cover_others(&round->graph, &state);
    NodeId id = graph_add(&round->graph, &state);
    g_array_append_vals(round->present, &(Errand){.node = id}, 1);
    Node *node = graph_node(&round->graph, id);
    node->parent = parent;
    node->action = leg.action;
    node->woken = leg.woken;
}

static GArray *take_edge(Round *round, NodeId id, Expansion *expansion, bool *has_moved) {
    Product *product = round->product;
    const State *from = &expansion->from;
    Leg leg = {expansion->edge->action, from->control, 0};
    const PredicateSet *after = hoare_after(product->hoare, from->known, leg.action);
    if (after == NULL) {
        return NULL;
    }
    State target = expansion_target(product, expansion, after, 0);
    const Action *alarm = product_alarm(product, from->known, leg.action, target.control, after);
    if (from->budget > 0) {
        if (alarm == NULL && low_budget_is_safe(product, &round->low_budget, &target)) {
            return NULL;
        }
        target = expansion_target(product, expansion, after, from->budget);
    }
    leg.woken = sleep_map_threads(&expansion->sleepy) & ~sleep_map_threads(&target.sleep);
    if (alarm != NULL) {
        return path_to(round, id, leg, target.control, alarm);
    }
    *has_moved = true;
    enqueue(round, target, id, leg);
    return NULL;
}

/* Takes the edges of the next thread that can move, and defers those of the others. */
static GArray *expand(Round *round, Errand errand) {
    const Node *node = graph_node(&round->graph, errand.node);
    Expansion *expansion = &errand.expansion;
    if (node->status == NODE_COVERED) {
        return NULL;
    }
    bool has_edge = expansion->edge != NULL;
    if (!has_edge) {
        *expansion = expansion_start(round->product, &node->state);
        has_edge = expansion_advance(expansion);
    }
    for (bool has_moved = false; has_edge;) {
        ThreadSet mover = expansion->edge->action->threads;
        GArray *path = take_edge(round, errand.node, expansion, &has_moved);
        if (path != NULL) {
            return path;
        }
        has_edge = expansion_advance(expansion);
        if (has_edge && has_moved && expansion->edge->action->threads != mover) {
            g_array_append_val(round->deferred, errand);
            break;
        }
    }
    return NULL;
}

static GArray *run(Round *round) {
    Product *product = round->product;
    State start = product_start(product);
    Leg leg = {controls_start(product->controls).action, NULL, 0};
    const Action *alarm = product_alarm(product, hoare_nothing(product->hoare), leg.action,
                                        start.control, start.known);
    GArray *path = alarm == NULL ? NULL : path_to(round, NO_ID, leg, start.control, alarm);
    enqueue(round, start, NO_ID, leg);
    while (path == NULL && round->present->len > 0) {
        for (guint i = 0; path == NULL && i < round->present->len; i++) {
            path = expand(round, g_array_index(round->present, Errand, i));
        }
        GArray *done = g_array_set_size(round->present, 0);
        round->present = round->deferred;
        round->deferred = done;
    }
    return path;
}

GArray *search_for_alarm(Product *product, uint64_t *state_count) {
    Round round = round_new(product);
    GArray *path = run(&round);
    *state_count += round.graph.nodes->len + round.low_budget.nodes->len;
    round_clear(&round);
    return path;
}

static void list_states(const Graph *graph, GArray *states) {
    for (NodeId id = 0; id < graph->nodes->len; id++) {
        if (graph_node(graph, id)->status != NODE_UNSAFE) {
            g_array_append_val(states, graph_node(graph, id)->state);
        }
    }
}

bool search_is_safe(Product *product, GArray *states) {
    Round round = round_new(product);
    g_autoptr(GArray) path = run(&round);
    list_states(&round.graph, states);
    list_states(&round.low_budget, states);
    round_clear(&round);
    return path == NULL;
}

const PredicateSet *path_known(Product *product, const GArray *path, size_t count) {
    const PredicateSet *known = hoare_nothing(product->hoare);
    for (size_t i = 0; known != NULL && i < count; i++) {
        known = hoare_after(product->hoare, known, path_leg(path, i)->action);
    }
    return known;
}

bool path_is_refuted(Product *product, const GArray *path) {
    const PredicateSet *known = path_known(product, path, path->len - 1);
    return known == NULL ||
           hoare_disables(product->hoare, known, path_leg(path, path->len - 1)->action);
}

bool path_commutes_at(Product *product, const GArray *path, size_t position,
                      const Action *sleeper) {
    const PredicateSet *known = path_known(product, path, position);
    return known == NULL || commutation_holds(product->commutation, RELATION_CONCRETE,
                                              path_leg(path, position)->action, sleeper, known);
}
