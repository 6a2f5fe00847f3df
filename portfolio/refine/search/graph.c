#include "portfolio/refine/search/graph.h"

#include "portfolio/reduction/sleep_set.h"

Graph graph_empty(void) {
    return (Graph){g_array_new(false, false, sizeof(Node)),
                   g_array_new(false, true, sizeof(NodeId))};
}

void graph_clear(Graph *graph) {
    g_array_unref(graph->nodes);
    g_array_unref(graph->latest);
}

static NodeId latest_at(const Graph *graph, const Control *control) {
    return control->id < graph->latest->len ? g_array_index(graph->latest, NodeId, control->id) - 1
                                            : NO_ID;
}

NodeId graph_add(Graph *graph, const State *state) {
    Node node = {.state = *state, .sibling = latest_at(graph, state->control), .parent = NO_ID};
    g_array_append_val(graph->nodes, node);
    if (state->control->id >= graph->latest->len) {
        g_array_set_size(graph->latest, state->control->id + 1);
    }
    g_array_index(graph->latest, NodeId, state->control->id) = graph->nodes->len;
    return graph->nodes->len - 1;
}

static bool covers(const State *weaker, const State *stronger) {
    return sleep_map_is_within(&weaker->sleep, &stronger->sleep) &&
           (weaker->known == stronger->known ||
            predicate_set_is_within(weaker->known, stronger->known));
}

NodeId graph_find_cover(const Graph *graph, const State *state) {
    NodeId id = latest_at(graph, state->control);
    for (; id != NO_ID; id = graph_node(graph, id)->sibling) {
        const Node *node = graph_node(graph, id);
        if (node->status != NODE_UNSAFE && covers(&node->state, state)) {
            break;
        }
    }
    return id;
}

NodeId graph_find_equal(const Graph *graph, const State *state) {
    NodeId id = latest_at(graph, state->control);
    while (id != NO_ID && !(covers(&graph_node(graph, id)->state, state) &&
                            covers(state, &graph_node(graph, id)->state))) {
        id = graph_node(graph, id)->sibling;
    }
    return id;
}

bool graph_is_doomed(const Graph *graph, const State *state) {
    for (NodeId id = latest_at(graph, state->control); id != NO_ID;
         id = graph_node(graph, id)->sibling) {
        const Node *node = graph_node(graph, id);
        if (node->status == NODE_UNSAFE && covers(state, &node->state)) {
            return true;
        }
    }
    return false;
}

void graph_cover_others(Graph *graph, const State *state) {
    if (latest_at(graph, state->control) == NO_ID) {
        return;
    }
    /* Covered nodes leave the list, which keeps it short. */
    NodeId *head = &g_array_index(graph->latest, NodeId, state->control->id);
    NodeId first = *head - 1;
    for (NodeId *link = &first; *link != NO_ID;) {
        Node *node = graph_node(graph, *link);
        if (covers(state, &node->state)) {
            node->status = NODE_COVERED;
            *link = node->sibling;
        } else {
            link = &node->sibling;
        }
    }
    *head = first + 1;
}

void graph_merge_sleep(const Graph *graph, State *state) {
    for (NodeId id = latest_at(graph, state->control); id != NO_ID;
         id = graph_node(graph, id)->sibling) {
        const State *other = &graph_node(graph, id)->state;
        for (unsigned level = 0; other->known == state->known && level < MAX_LEVELS; level++) {
            sleep_set_revisit(&state->sleep.within[level], other->sleep.within[level]);
        }
    }
}
