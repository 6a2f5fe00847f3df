#include "portfolio/graphs/widening.h"

#include "shared/rewriting/inclusion.h"

/* By node of `outer`, whether some node of `inner` becomes it; NULL if it is not included. */
static bool *image_of(const NestedGraph *outer, const NestedGraph *inner, uint32_t avoided) {
    g_autofree uint32_t *images = ids_new(inner->count);
    if (!nested_includes(outer, inner, avoided, images)) {
        return NULL;
    }
    bool *is_used = g_new0(bool, outer->count + 1);
    for (uint32_t node = 0; node < inner->count; node++) {
        is_used[images[node]] = true;
    }
    return is_used;
}

NestedGraph *nested_fold(const NestedGraph *graph) {
    NestedGraph *folded = nested_copy(graph, NULL);
    for (uint32_t node = folded->count; node-- > 0;) {
        for (uint32_t each = 0; each < folded->count; each++) {
            folded->nodes[each].origin = each;
        }
        g_autofree bool *is_used = image_of(folded, folded, node);
        if (is_used != NULL) {
            g_autoptr(NestedGraph) former = folded;
            folded = nested_copy(former, is_used);
            nested_normalise(folded);
            node = MIN(node, folded->count);
        }
    }
    return folded;
}

/* A node that is repeated takes along the groups that hang on it. */
static void repeat_with_groups(const NestedGraph *graph, uint32_t node, bool *is_repeated) {
    uint32_t level = graph->nodes[node].depth + 1;
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    nested_group(graph, node, level, members);
    for (guint i = 0; i < members->len; i++) {
        is_repeated[g_array_index(members, uint32_t, i)] = true;
    }
}

NestedGraph *nested_widen(const NestedGraph *graph, const NestedGraph *smaller) {
    g_autofree bool *is_used = image_of(graph, smaller, NO_ID);
    if (is_used == NULL) {
        return NULL;
    }
    g_autofree bool *is_repeated = g_new0(bool, graph->count + 1);
    g_autoptr(NestedGraph) wider = nested_copy(graph, NULL);
    for (uint32_t node = 0; node < graph->count; node++) {
        if (!is_used[node]) {
            repeat_with_groups(graph, node, is_repeated);
        }
    }
    for (uint32_t node = 0; node < graph->count; node++) {
        wider->nodes[node].depth += is_repeated[node];
    }
    nested_normalise(wider);
    bool is_wider =
        nested_includes(wider, graph, NO_ID, NULL) && !nested_includes(graph, wider, NO_ID, NULL);
    return is_wider ? nested_fold(wider) : NULL;
}
