#include "portfolio/graphs/proof.h"

#include "portfolio/ranking/rule_json.h"
#include "shared/rewriting/rewrite.h"

enum { MAX_STORED_NODES = 1000, MAX_PRINTED_FUNCTIONS = 20 };

void graph_proof_clear(GraphProof *proof) {
    g_clear_pointer(&proof->cover, g_ptr_array_unref);
    g_clear_pointer(&proof->uses, g_array_unref);
}

bool graph_target_is_possible(const RewriteSystem *system, const Transfers *transfers) {
    for (guint i = 0; i < transfers->cover->len; i++) {
        if (transfers->presence[i] != NULL &&
            rewrite_has_match(transfers->cover->pdata[i], system->target)) {
            return true;
        }
    }
    return false;
}

static json_t *graph_to_json(const NestedGraph *graph) {
    json_t *nodes = json_array();
    json_t *edges = json_array();
    for (uint32_t from = 0; from < graph->count; from++) {
        json_array_append_new(
            nodes, json_pack("[ii]", graph->nodes[from].label, graph->nodes[from].depth));
        for (uint32_t to = 0; to < graph->count; to++) {
            for (Edges left = *nested_edges(graph, from, to); left != 0; left &= left - 1) {
                json_array_append_new(edges, json_pack("[iii]", from, to, __builtin_ctzll(left)));
            }
        }
    }
    return json_pack("{soso}", "nodes", nodes, "edges", edges);
}

json_t *graph_proof_to_json(const GraphProof *proof) {
    json_t *graphs = json_array();
    for (guint i = 0; i < proof->cover->len; i++) {
        json_array_append_new(graphs, graph_to_json(proof->cover->pdata[i]));
    }
    return json_pack("{sosbso}", "graphs", graphs, "fair", proof->is_fair, "rules",
                     rule_uses_to_json(proof->uses));
}

static NestedGraph *graph_from_json(const json_t *json) {
    g_autoptr(NestedGraph) graph = nested_new();
    const json_t *nodes = json_object_get(json, "nodes");
    const json_t *edges = json_object_get(json, "edges");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        Vertex node = {.origin = NO_ID};
        if (json_unpack(json_array_get(nodes, i), "[ii]", &node.label, &node.depth) != 0 ||
            node.depth > MAX_NESTING || i >= MAX_STORED_NODES) {
            return NULL;
        }
        nested_add(graph, node);
    }
    for (size_t i = 0; i < json_array_size(edges); i++) {
        uint32_t from = 0;
        uint32_t to = 0;
        uint32_t label = 0;
        if (json_unpack(json_array_get(edges, i), "[iii]", &from, &to, &label) != 0 ||
            from >= graph->count || to >= graph->count || label >= MAX_EDGE_LABELS) {
            return NULL;
        }
        *nested_edges(graph, from, to) |= (Edges)1 << label;
    }
    nested_normalise(graph);
    return g_steal_pointer(&graph);
}

static const char *proof_from_json(const json_t *json, GraphProof *proof) {
    const json_t *graphs = json_object_get(json, "graphs");
    *proof = (GraphProof){g_ptr_array_new_with_free_func((GDestroyNotify)nested_free),
                          json_is_true(json_object_get(json, "fair")), rule_uses_new()};
    for (size_t i = 0; i < json_array_size(graphs); i++) {
        NestedGraph *graph = graph_from_json(json_array_get(graphs, i));
        if (graph == NULL) {
            return "a graph is malformed";
        }
        g_ptr_array_add(proof->cover, graph);
    }
    return rule_uses_from_json(json_object_get(json, "rules"), proof->uses);
}

const char *graph_proof_check(const Program *program, const RewriteSystem *system,
                              const json_t *json) {
    g_auto(GraphProof) proof = {0};
    const char *fault = proof_from_json(json, &proof);
    g_autoptr(Transfers) transfers = fault != NULL ? NULL : transfers_new(system, proof.cover);
    if (transfers == NULL) {
        return fault != NULL ? fault : "the graphs are no inductive invariant";
    }
    if (program->properties != PROPERTY_TERMINATION) {
        return graph_target_is_possible(system, transfers) ? "a graph covers the target" : NULL;
    }
    if (proof.is_fair && program->temporal.fairness == FAIRNESS_NONE) {
        return "it rests on fairness";
    }
    g_auto(CounterSystem) counters = counter_system_new(system, transfers, proof.is_fair);
    g_auto(Inquiry) inquiry = inquiry_new(&counters.system);
    solver_ask_only_z3(inquiry.solver);
    return tails_check(&inquiry, proof.uses)
               ? NULL
               : "the ranking functions do not rule out every infinite run";
}

char *graph_proof_text(const RewriteSystem *system, const GraphProof *proof) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < proof->cover->len; i++) {
        g_string_append_printf(text, "graph %u:\n", i);
        rewrite_print_graph(text, system, proof->cover->pdata[i], "    ");
    }
    for (guint i = 0; i < MIN(proof->uses->len, MAX_PRINTED_FUNCTIONS); i++) {
        const RuleUse *use = &g_array_index(proof->uses, RuleUse, i);
        g_string_append_printf(text, "graph %u: %s ", use->node,
                               use->rule == RULE_SPLIT ? "cases on"
                               : use->rule == RULE_UNION
                                   ? "a union of ranking functions, the first being"
                                   : "ranking function");
        counter_system_print(text, use->terms->pdata[0]);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}
