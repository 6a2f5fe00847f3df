#include "portfolio/refine/search/low_budget.h"

/* Tarjan's search for strongly connected components. A component that is complete is safe; when an
 * alarm turns up, each node that is still open has a path to it. */
typedef struct {
    NodeId node;
    NodeId lowest; /* the earliest open node that it is known to reach */
    Expansion expansion;
} Frame;

typedef struct {
    Product *product;
    Graph *graph;
    GArray *path; /* Frame */
    GArray *open; /* NodeId */
} Descent;

static Frame *top_frame(const Descent *descent) {
    return &g_array_index(descent->path, Frame, descent->path->len - 1);
}

static void close_nodes_from(Descent *descent, NodeId first, NodeStatus status) {
    GArray *open = descent->open;
    while (open->len > 0 && g_array_index(open, NodeId, open->len - 1) >= first) {
        graph_node(descent->graph, g_array_index(open, NodeId, open->len - 1))->status = status;
        g_array_set_size(open, open->len - 1);
    }
}

/* False if the state is known to reach an alarm. */
static bool arrive(Descent *descent, const State *state) {
    NodeId cover = graph_find_cover(descent->graph, state);
    if (cover != NO_ID) {
        if (graph_node(descent->graph, cover)->status == NODE_OPEN) {
            top_frame(descent)->lowest = MIN(top_frame(descent)->lowest, cover);
        }
        return true;
    }
    if (graph_is_doomed(descent->graph, state)) {
        return false;
    }
    NodeId node = graph_add(descent->graph, state);
    Frame frame = {node, node, expansion_start(descent->product, state)};
    g_array_append_val(descent->path, frame);
    g_array_append_val(descent->open, node);
    return true;
}

static void leave(Descent *descent) {
    Frame frame = *top_frame(descent);
    g_array_set_size(descent->path, descent->path->len - 1);
    if (frame.lowest == frame.node) {
        close_nodes_from(descent, frame.node, NODE_SAFE);
    } else {
        top_frame(descent)->lowest = MIN(top_frame(descent)->lowest, frame.lowest);
    }
}

static bool take_edge(Descent *descent, Expansion *expansion) {
    Product *product = descent->product;
    const Action *action = expansion->edge->action;
    const PredicateSet *after = hoare_after(product->hoare, expansion->from.known, action);
    if (after == NULL) {
        return true;
    }
    State target = expansion_target(product, expansion, after, 0);
    return product_alarm(product, expansion->from.known, action, target.control, after) == NULL &&
           arrive(descent, &target);
}

bool low_budget_is_safe(Product *product, Graph *graph, const State *state) {
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(Frame));
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(NodeId));
    Descent descent = {product, graph, path, open};
    bool is_safe = arrive(&descent, state);
    while (is_safe && path->len > 0) {
        Expansion *expansion = &top_frame(&descent)->expansion;
        if (expansion_advance(expansion)) {
            is_safe = take_edge(&descent, expansion);
        } else {
            leave(&descent);
        }
    }
    close_nodes_from(&descent, 0, NODE_UNSAFE);
    return is_safe;
}
