#include "shared/rewriting/nested_graph.h"

#include <string.h>

NestedGraph *nested_new(void) { return g_new0(NestedGraph, 1); }

void nested_free(NestedGraph *graph) {
    if (graph != NULL) {
        g_free(graph->nodes);
        g_free(graph->edges);
        g_free(graph);
    }
}

static void reserve(NestedGraph *graph, uint32_t capacity) {
    Edges *edges = g_new0(Edges, (size_t)capacity * capacity);
    for (uint32_t from = 0; from < graph->count; from++) {
        memcpy(&edges[(size_t)from * capacity], nested_edges(graph, from, 0),
               graph->count * sizeof(Edges));
    }
    g_free(graph->edges);
    graph->edges = edges;
    graph->nodes = g_renew(Vertex, graph->nodes, capacity);
    graph->capacity = capacity;
}

uint32_t nested_add(NestedGraph *graph, Vertex node) {
    if (graph->count == graph->capacity) {
        reserve(graph, graph->count + (graph->count / 4) + 8);
    }
    graph->nodes[graph->count] = node;
    return graph->count++;
}

NestedGraph *nested_copy(const NestedGraph *graph, const bool *is_kept) {
    NestedGraph *copy = nested_new();
    g_autofree uint32_t *originals = g_new(uint32_t, graph->count);
    reserve(copy, graph->count + 4);
    for (uint32_t node = 0; node < graph->count; node++) {
        if (is_kept == NULL || is_kept[node]) {
            originals[nested_add(copy, graph->nodes[node])] = node;
        }
    }
    for (uint32_t from = 0; from < copy->count; from++) {
        for (uint32_t to = 0; to < copy->count; to++) {
            *nested_edges(copy, from, to) = *nested_edges(graph, originals[from], originals[to]);
        }
    }
    return copy;
}

void nested_group(const NestedGraph *graph, uint32_t node, uint32_t level, GArray *members) {
    g_autofree bool *is_member = g_new0(bool, graph->count);
    is_member[node] = true;
    g_array_append_val(members, node);
    for (guint i = members->len - 1; i < members->len; i++) {
        uint32_t member = g_array_index(members, uint32_t, i);
        for (uint32_t other = 0; other < graph->count; other++) {
            if (!is_member[other] && graph->nodes[other].depth >= level &&
                nested_are_adjacent(graph, member, other)) {
                is_member[other] = true;
                g_array_append_val(members, other);
            }
        }
    }
}

static void copy_edges(NestedGraph *graph, uint32_t copy, uint32_t other_copy, uint32_t original,
                       uint32_t other) {
    *nested_edges(graph, copy, other_copy) = *nested_edges(graph, original, other);
    *nested_edges(graph, other_copy, copy) = *nested_edges(graph, other, original);
}

uint32_t nested_unfold(NestedGraph *graph, uint32_t node) {
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    nested_group(graph, node, 1, members);
    uint32_t first = graph->count;
    for (guint i = 0; i < members->len; i++) {
        uint32_t member = g_array_index(members, uint32_t, i);
        uint32_t copy = nested_add(graph, graph->nodes[member]);
        graph->nodes[copy].depth--;
        for (uint32_t other = 0; other < first; other++) {
            if (graph->nodes[other].depth == 0) {
                copy_edges(graph, copy, other, member, other);
            }
        }
        for (guint j = 0; j <= i; j++) {
            copy_edges(graph, copy, first + j, member, g_array_index(members, uint32_t, j));
        }
    }
    return first;
}

static void lower_if_hollow(NestedGraph *graph, uint32_t node, uint32_t level, bool *is_seen) {
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    nested_group(graph, node, level, members);
    uint32_t least = UINT32_MAX;
    for (guint i = 0; i < members->len; i++) {
        least = MIN(least, graph->nodes[g_array_index(members, uint32_t, i)].depth);
    }
    for (guint i = 0; i < members->len; i++) {
        graph->nodes[g_array_index(members, uint32_t, i)].depth -= least - level;
        is_seen[g_array_index(members, uint32_t, i)] = true;
    }
}

void nested_normalise(NestedGraph *graph) {
    for (uint32_t level = 1; level < nested_depth(graph); level++) {
        g_autofree bool *is_seen = g_new0(bool, graph->count);
        for (uint32_t node = 0; node < graph->count; node++) {
            if (!is_seen[node] && graph->nodes[node].depth > level) {
                lower_if_hollow(graph, node, level, is_seen);
            }
        }
    }
}

uint32_t nested_depth(const NestedGraph *graph) {
    uint32_t depth = 0;
    for (uint32_t node = 0; node < graph->count; node++) {
        depth = MAX(depth, graph->nodes[node].depth);
    }
    return depth;
}

static NestedGraph *without_group(const NestedGraph *graph, uint32_t node) {
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    g_autofree bool *is_kept = memset(g_new(bool, graph->count), true, graph->count);
    nested_group(graph, node, 1, members);
    for (guint i = 0; i < members->len; i++) {
        is_kept[g_array_index(members, uint32_t, i)] = false;
    }
    return nested_copy(graph, is_kept);
}

NestedGraph *nested_instantiate(const NestedGraph *graph, uint32_t (*choose)(void *context),
                                void *context, uint32_t max_nodes) {
    g_autoptr(NestedGraph) plain = nested_copy(graph, NULL);
    for (uint32_t node = 0; node < plain->count && plain->count <= max_nodes;) {
        if (plain->nodes[node].depth == 0) {
            node++;
            continue;
        }
        for (uint32_t left = choose(context); left > 0 && plain->count <= max_nodes; left--) {
            nested_unfold(plain, node);
        }
        if (plain->count > max_nodes) {
            return NULL;
        }
        g_autoptr(NestedGraph) former = plain;
        plain = without_group(former, node);
    }
    return plain->count <= max_nodes ? g_steal_pointer(&plain) : NULL;
}
