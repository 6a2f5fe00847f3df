#include "portfolio/graphs/picture.h"

static const char HEADER[] = "digraph {\n  graph [fontname=Helvetica, labeljust=l];\n"
                             "  node [fontname=Helvetica];\n  edge [fontname=Helvetica];\n";

/* Names of nodes and labels are letters and digits; a rule's name may be anything. */
static void append_rule_name(GString *text, const RewriteRule *rule) {
    g_autofree char *valid = g_utf8_make_valid(rule->name, -1);
    g_autoptr(GString) name = g_string_new(valid);
    g_string_replace(name, "\\", "\\\\", 0);
    g_string_replace(name, "&", "&amp;", 0);
    g_string_append(text, name->str);
}

typedef struct {
    GString *text;
    const RewriteSystem *system;
    const NestedGraph *graph;
    unsigned number;
    bool *is_drawn;
} Drawing;

static void draw_nodes(const Drawing *drawing, const GArray *members, uint32_t level) {
    for (guint i = 0; i < members->len; i++) {
        uint32_t node = g_array_index(members, uint32_t, i);
        const Vertex *vertex = &drawing->graph->nodes[node];
        if (drawing->is_drawn[node]) {
            continue;
        }
        if (vertex->depth == level) {
            drawing->is_drawn[node] = true;
            g_string_append_printf(
                drawing->text, "  g%u_%u [label=\"%s\\nn%u\"];\n", drawing->number, node,
                (const char *)drawing->system->node_labels->pdata[vertex->label], node);
            continue;
        }
        g_autoptr(GArray) group = g_array_new(false, false, sizeof(uint32_t));
        nested_group(drawing->graph, node, level + 1, group);
        g_string_append_printf(drawing->text,
                               "  subgraph cluster_%u_%u_%u { label=\"*\"; style=dashed;\n",
                               drawing->number, level, node);
        draw_nodes(drawing, group, level + 1);
        g_string_append(drawing->text, "  }\n");
    }
}

/* Ends the cluster whose beginning and title the caller has written. */
static void draw_graph(GString *text, const RewriteSystem *system, const NestedGraph *graph,
                       unsigned number) {
    g_autofree bool *is_drawn = g_new0(bool, graph->count + 1);
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t node = 0; node < graph->count; node++) {
        g_array_append_val(all, node);
    }
    draw_nodes(&(Drawing){text, system, graph, number, is_drawn}, all, 0);
    for (uint32_t from = 0; from < graph->count; from++) {
        for (uint32_t to = 0; to < graph->count; to++) {
            for (Edges left = *nested_edges(graph, from, to); left != 0; left &= left - 1) {
                g_string_append_printf(
                    text, "  g%u_%u -> g%u_%u [label=\"%s\"];\n", number, from, number, to,
                    (const char *)system->edge_labels->pdata[__builtin_ctzll(left)]);
            }
        }
    }
    g_string_append(text, "  }\n");
}

static char *finish(GString *text) { return g_string_free(g_string_append(text, "}\n"), false); }

char *picture_of_invariant(const RewriteSystem *system, const Transfers *transfers) {
    GString *text = g_string_new(HEADER);
    for (guint i = 0; i < transfers->cover->len; i++) {
        if (transfers->presence[i] != NULL) {
            g_string_append_printf(text, "  subgraph cluster_%u { label=\"graph %u\";\n", i, i);
            draw_graph(text, system, transfers->cover->pdata[i], i);
        }
    }
    return finish(text);
}

static void append_link(GString *text, const RewriteSystem *system, const Transfers *transfers,
                        const Link *link) {
    append_rule_name(
        text,
        rewrite_rule(system, g_array_index(transfers->transfers, Transfer, link->label).rule));
    if (!term_is_true(link->guard)) {
        counter_system_print(g_string_append(text, "\\l    if "), link->guard);
    }
    for (uint32_t i = 0; i < link->change_count; i++) {
        counter_system_print(g_string_append(text, i % 4 == 0 ? "\\l    " : ", "),
                             link->changes[i].variable);
        counter_system_print(g_string_append(text, " := "), link->changes[i].value);
    }
    g_string_append(text, "\\l");
}

char *picture_of_counters(const RewriteSystem *system, const Transfers *transfers) {
    g_auto(CounterSystem) counters = counter_system_new(system, transfers, false);
    const GArray *links = counters.system.links;
    GString *text = g_string_new(HEADER);
    for (guint location = 0; location < transfers->cover->len; location++) {
        if (transfers->presence[location] == NULL) {
            continue;
        }
        g_string_append_printf(text, "  l%u [shape=box, label=\"graph %u\\n", location, location);
        for (guint i = 0; i < links->len; i++) {
            if (links_at(links, i)->from == location && links_at(links, i)->to == location) {
                append_link(text, system, transfers, links_at(links, i));
            }
        }
        g_string_append(text, "\"];\n");
    }
    for (guint i = 0; i < links->len; i++) {
        const Link *link = links_at(links, i);
        if (link->from != link->to) {
            g_string_append_printf(text, "  l%u -> l%u [label=\"", link->from, link->to);
            append_link(text, system, transfers, link);
            g_string_append(text, "\"];\n");
        }
    }
    return finish(text);
}

char *picture_of_run(const RewriteSystem *system, const RewritingRun *run) {
    GString *text = g_string_new(HEADER);
    for (guint i = 0; i < run->states->len; i++) {
        g_string_append_printf(text, "  subgraph cluster_%u { label=\"%u: ", i, i);
        if (i == 0) {
            g_string_append(text, "start");
        } else {
            append_rule_name(text,
                             rewrite_rule(system, g_array_index(run->rules, uint32_t, i - 1)));
        }
        g_string_append(text, i > run->loop_start ? " (in the loop)\"; color=red;\n" : "\";\n");
        draw_graph(text, system, run->states->pdata[i], i);
    }
    return finish(text);
}
