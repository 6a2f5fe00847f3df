#include "shared/rewriting/system.h"

RewriteSystem *rewrite_system_of(const Program *program) {
    return rewrite_system_parse("", program->rewriting.text, G_MARKUP_ERROR, NULL);
}

void rewrite_system_free(RewriteSystem *system) {
    if (system == NULL) {
        return;
    }
    for (guint i = 0; i < system->rules->len; i++) {
        const RewriteRule *rule = rewrite_rule(system, i);
        nested_free(rule->pre);
        nested_free(rule->post);
        nested_free(rule->no);
        g_free(rule->becomes);
        g_free(rule->no_is);
    }
    g_array_unref(system->rules);
    g_ptr_array_unref(system->node_labels);
    g_ptr_array_unref(system->edge_labels);
    nested_free(system->initial);
    nested_free(system->target);
    g_free(system);
}

static void print_node(GString *text, const RewriteSystem *system, const NestedGraph *graph,
                       uint32_t node) {
    g_string_append_printf(text, "(n%u, %s)", node,
                           (const char *)system->node_labels->pdata[graph->nodes[node].label]);
    for (uint32_t i = 0; i < graph->nodes[node].depth; i++) {
        g_string_append_c(text, '*');
    }
}

void rewrite_print_graph(GString *text, const RewriteSystem *system, const NestedGraph *graph,
                         const char *indent) {
    for (uint32_t from = 0; from < graph->count; from++) {
        bool has_edge = false;
        for (uint32_t to = 0; to < graph->count; to++) {
            has_edge |= nested_are_adjacent(graph, from, to);
            for (Edges left = *nested_edges(graph, from, to); left != 0; left &= left - 1) {
                int label = __builtin_ctzll(left);
                print_node(g_string_append(text, indent), system, graph, from);
                print_node(g_string_append(text, " -> "), system, graph, to);
                g_string_append_printf(text, label == 0 ? "%s\n" : " [%s]\n",
                                       (const char *)system->edge_labels->pdata[label]);
            }
        }
        if (!has_edge) {
            print_node(g_string_append(g_string_append(text, indent), "node "), system, graph,
                       from);
            g_string_append_c(text, '\n');
        }
    }
}
