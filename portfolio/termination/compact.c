#include "portfolio/termination/compact.h"

enum {
    MAX_COMPACTED_LINKS = 30000,
    MAX_NEW_LINKS = 16, /* for one node, unless they are no more than the old ones */
};

/* A link that is to go has a NULL guard. */
static void sweep(GArray *links) {
    guint kept = 0;
    for (guint i = 0; i < links->len; i++) {
        if (links_at(links, i)->guard != NULL) {
            *links_at(links, kept++) = *links_at(links, i);
        }
    }
    g_array_set_size(links, kept);
}

/* The loop at NODE_DOUBT goes too, if nothing else leads there. */
static void drop_dead_ends(Graph *graph) {
    GArray *links = graph->system.links;
    uint32_t node_count = graph->system.node_count;
    g_autofree uint32_t *components = links_components(node_count, links);
    g_autofree bool *is_goal = g_new0(bool, node_count);
    for (guint i = 0; i < links->len; i++) {
        const Link *link = links_at(links, i);
        is_goal[link->to] |=
            link->from != NODE_DOUBT &&
            (link->to == NODE_DOUBT || components[link->from] == components[link->to]);
    }
    g_autofree uint32_t *distances = links_distances(node_count, links, is_goal);
    for (guint i = 0; i < links->len; i++) {
        if (distances[links_at(links, i)->to] == NO_ID) {
            links_at(links, i)->guard = NULL;
        }
    }
    sweep(links);
}

typedef struct {
    Graph *graph;
    GSList **entries, **exits; /* by node: the numbers of its links, some of which may have gone */
} Bypass;

static void enter_link(Bypass *bypass, guint index) {
    const Link *link = links_at(bypass->graph->system.links, index);
    bypass->exits[link->from] = g_slist_prepend(bypass->exits[link->from], GUINT_TO_POINTER(index));
    bypass->entries[link->to] = g_slist_prepend(bypass->entries[link->to], GUINT_TO_POINTER(index));
}

static GArray *present_links(const GArray *links, const GSList *numbers) {
    GArray *present = g_array_new(false, false, sizeof(Link));
    for (; numbers != NULL; numbers = numbers->next) {
        const Link *link = links_at(links, GPOINTER_TO_UINT(numbers->data));
        if (link->guard != NULL) {
            g_array_prepend_vals(present, link, 1);
        }
    }
    return present;
}

static void drop_links(GArray *links, const GSList *numbers) {
    for (; numbers != NULL; numbers = numbers->next) {
        links_at(links, GPOINTER_TO_UINT(numbers->data))->guard = NULL;
    }
}

static void bypass_node(Bypass *bypass, uint32_t node) {
    GArray *links = bypass->graph->system.links;
    g_autoptr(GArray) entries = present_links(links, bypass->entries[node]);
    g_autoptr(GArray) exits = present_links(links, bypass->exits[node]);
    bool is_worth_it = entries->len * exits->len <= MAX(entries->len + exits->len, MAX_NEW_LINKS);
    for (guint i = 0; i < exits->len; i++) {
        is_worth_it &= links_at(exits, i)->to != node;
    }
    if (!is_worth_it) {
        return;
    }
    drop_links(links, bypass->entries[node]);
    drop_links(links, bypass->exits[node]);
    for (guint i = 0; i < entries->len * exits->len; i++) {
        Link link = graph_compose(bypass->graph, links_at(entries, i / exits->len),
                                  links_at(exits, i % exits->len));
        if (!term_is_false(link.guard)) {
            g_array_append_val(links, link);
            enter_link(bypass, links->len - 1);
        }
    }
}

static bool has_loop_head(const Graph *graph, const GraphNode *node) {
    for (uint32_t slot = 0; slot < graph->slot_count; slot++) {
        if (node->locations[slot] != NO_ID &&
            program_location(graph->program, node->locations[slot])->is_loop_head) {
            return true;
        }
    }
    return false;
}

static void bypass_nodes(Graph *graph) {
    uint32_t node_count = graph->system.node_count;
    g_autofree GSList **entries = g_new0(GSList *, node_count);
    g_autofree GSList **exits = g_new0(GSList *, node_count);
    Bypass bypass = {graph, entries, exits};
    for (guint i = 0; i < graph->system.links->len; i++) {
        enter_link(&bypass, i);
    }
    for (uint32_t node = NODE_DOUBT + 1; node < node_count; node++) {
        if (!has_loop_head(graph, graph_node(graph, node))) {
            bypass_node(&bypass, node);
        }
    }
    for (uint32_t node = 0; node < node_count; node++) {
        g_slist_free(entries[node]);
        g_slist_free(exits[node]);
    }
    sweep(graph->system.links);
}

void graph_compact(Graph *graph) {
    drop_dead_ends(graph);
    /* An excuse must hold in every state, so with those every node is needed. */
    if (graph->system.excuse == NULL && graph->system.links->len <= MAX_COMPACTED_LINKS) {
        bypass_nodes(graph);
    }
}
