#include "portfolio/refine/predicates/control_graph.h"

enum { MAX_ADDED_NODES = 400 };

typedef struct {
    uint32_t state;    /* in the reduction; NO_ID if it is not known */
    ThreadName mover;  /* whom the trace lets move here; THREAD_NONE off the trace */
    guint trace_links; /* how many of the links, which come first, the trace takes */
} Place;

typedef struct {
    const ReductionView *reduction;
    GPtrArray *links; /* by node */
    GArray *places;   /* by node */
    GHashTable *node_of_control;
} Builder;

uint32_t control_graph_add_node(GPtrArray *graph) {
    g_ptr_array_add(graph, g_array_new(false, false, sizeof(Link)));
    return graph->len - 1;
}

GPtrArray *control_graph_empty(void) {
    GPtrArray *graph = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    control_graph_add_node(graph);
    control_graph_add_node(graph);
    return graph;
}

static Place *place_of(const Builder *builder, uint32_t node) {
    return &g_array_index(builder->places, Place, node);
}

static uint32_t add_node(Builder *builder, uint32_t state) {
    g_array_append_vals(builder->places, &(Place){state, THREAD_NONE, 0}, 1);
    return control_graph_add_node(builder->links);
}

static uint32_t node_for(Builder *builder, uint32_t control, uint32_t state) {
    gpointer key = GUINT_TO_POINTER(control);
    uint32_t node = GPOINTER_TO_UINT(g_hash_table_lookup(builder->node_of_control, key));
    if (node == FLOW_ENTRY) {
        node = add_node(builder, state);
        g_hash_table_insert(builder->node_of_control, key, GUINT_TO_POINTER(node));
    }
    return node;
}

void control_graph_link(GPtrArray *graph, uint32_t node, Link link) {
    GArray *links = graph->pdata[node];
    for (guint i = 0; i < links->len; i++) {
        Link other = g_array_index(links, Link, i);
        if (other.transition == link.transition && other.target == link.target) {
            return;
        }
    }
    g_array_append_val(links, link);
}

static GArray *edges_at(const ReductionView *reduction, uint32_t state) {
    GArray *edges = g_array_new(false, false, sizeof(ReductionEdge));
    if (state != NO_ID) {
        reduction->edges(reduction->context, state, edges);
    }
    return edges;
}

static uint32_t state_after(const ReductionView *reduction, uint32_t state,
                            const Transition *transition) {
    g_autoptr(GArray) edges = edges_at(reduction, state);
    for (guint i = 0; i < edges->len; i++) {
        if (g_array_index(edges, ReductionEdge, i).transition == transition) {
            return g_array_index(edges, ReductionEdge, i).target;
        }
    }
    return NO_ID;
}

static void add_trace(Builder *builder, const Trace *trace) {
    uint32_t node = FLOW_ENTRY;
    uint32_t state = builder->reduction != NULL ? 0 : NO_ID;
    for (size_t i = 0; i < trace->length; i++) {
        const Transition *transition = trace->transitions[i];
        state = i == 0 ? state : state_after(builder->reduction, state, transition);
        uint32_t target =
            i + 1 == trace->length ? FLOW_BAD : node_for(builder, trace->control[i + 1], state);
        control_graph_link(builder->links, node, (Link){transition, target, false});
        Place *place = place_of(builder, node);
        place->trace_links = ((GArray *)builder->links->pdata[node])->len;
        if (place->mover == THREAD_NONE && target != FLOW_BAD) {
            place->mover = transition->thread;
        }
        node = target;
    }
}

/* Adds every step of one thread: the one that the trace takes here, or else the preferred one. */
static void add_alternatives(Builder *builder, uint32_t node) {
    const ReductionView *reduction = builder->reduction;
    ThreadName mover = place_of(builder, node)->mover;
    g_autoptr(GArray) edges = edges_at(reduction, place_of(builder, node)->state);
    for (guint i = 0; i < edges->len; i++) {
        ReductionEdge edge = g_array_index(edges, ReductionEdge, i);
        if (edge.target != NO_ID && (mover == THREAD_NONE || mover == edge.transition->thread)) {
            mover = edge.transition->thread;
            uint32_t control = reduction->control(reduction->context, edge.target);
            control_graph_link(
                builder->links, node,
                (Link){edge.transition, node_for(builder, control, edge.target), false});
        }
    }
}

/* Marks the nodes that can be reached from `start`. */
static void mark_reachable(const GPtrArray *graph, uint32_t start, bool *is_reached) {
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_val(pending, start);
    is_reached[start] = true;
    for (guint next = 0; next < pending->len; next++) {
        const GArray *links = graph->pdata[g_array_index(pending, uint32_t, next)];
        for (guint i = 0; i < links->len; i++) {
            uint32_t target = g_array_index(links, Link, i).target;
            if (!is_reached[target]) {
                is_reached[target] = true;
                g_array_append_val(pending, target);
            }
        }
    }
}

/* Keeps of the added links only those on a cycle. */
static void drop_strays(Builder *builder) {
    size_t count = builder->links->len;
    g_autofree bool *reaches = g_new0(bool, count *count);
    for (uint32_t node = 0; node < count; node++) {
        mark_reachable(builder->links, node, reaches + node * count);
    }
    for (uint32_t node = 0; node < count; node++) {
        GArray *links = builder->links->pdata[node];
        for (guint i = links->len; i-- > place_of(builder, node)->trace_links;) {
            if (!reaches[g_array_index(links, Link, i).target * count + node]) {
                g_array_remove_index(links, i);
            }
        }
    }
}

GPtrArray *control_graph_new(const Trace *trace, const ReductionView *reduction) {
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(Place));
    g_autoptr(GHashTable) node_of_control = g_hash_table_new(NULL, NULL);
    Builder builder = {reduction, control_graph_empty(), places, node_of_control};
    Place nowhere = {NO_ID, THREAD_NONE, 0};
    g_array_append_vals(places, (Place[]){nowhere, nowhere}, FLOW_BAD + 1);
    add_trace(&builder, trace);
    if (reduction != NULL && places->len <= MAX_ADDED_NODES) {
        guint limit = places->len + MAX_ADDED_NODES;
        for (uint32_t node = 0; node < places->len && places->len < limit; node++) {
            add_alternatives(&builder, node);
        }
        drop_strays(&builder);
    }
    return builder.links;
}
