#include "portfolio/refine/search/view.h"

#include "portfolio/refine/search/graph.h"

typedef struct {
    ReductionView public;
    Product *product;
    Graph graph;
} View;

static NodeId node_for(View *view, const State *state) {
    NodeId id = graph_find_equal(&view->graph, state);
    return id != NO_ID ? id : graph_add(&view->graph, state);
}

static void list_edges(void *context, uint32_t id, GArray *edges) {
    View *view = context;
    State state = graph_node(&view->graph, id)->state;
    for (uint32_t i = 0; i < state.control->alarm_count; i++) {
        const Action *alarm = state.control->alarms[i];
        if (!view->product->is_muted[alarm->step->id]) {
            g_array_append_vals(edges, &(ReductionEdge){&alarm->transition, NO_ID}, 1);
        }
    }
    for (Expansion expansion = expansion_start(view->product, &state);
         expansion_advance(&expansion);) {
        State target = expansion_target(view->product, &expansion, state.known, state.budget);
        ReductionEdge edge = {&expansion.edge->action->transition, node_for(view, &target)};
        g_array_append_val(edges, edge);
    }
}

static uint32_t control_of(void *context, uint32_t id) {
    return graph_node(&((View *)context)->graph, id)->state.control->id;
}

ReductionView *view_new(Product *product) {
    View *view = g_new(View, 1);
    Edge start = controls_start(product->controls);
    *view = (View){{&product->instances->program, &start.action->transition, list_edges, control_of,
                    view, product->instances->any_index},
                   product,
                   graph_empty()};
    graph_add(&view->graph, &(State){.control = start.target,
                                     .known = hoare_nothing(product->hoare),
                                     .budget = product->level_count - 1});
    return &view->public;
}

void view_free(ReductionView *view) {
    graph_clear(&((View *)view->context)->graph);
    g_free(view->context);
}
