#include "portfolio/graphs/successors.h"

typedef struct {
    const RewriteSystem *system;
    uint32_t rule;
    SuccessorVisitor visit;
    void *context;
} Walk;

static bool visit_match(const NestedGraph *unfolded, const uint32_t *match, void *context) {
    const Walk *walk = context;
    const RewriteRule *rule = rewrite_rule(walk->system, walk->rule);
    g_autofree bool *is_matched = g_new0(bool, (3 * unfolded->count) + 1);
    bool *is_absent = is_matched + unfolded->count;
    bool *stays = is_absent + unfolded->count;
    if (rewrite_is_barred(unfolded, rule, match, is_absent)) {
        return true;
    }
    for (uint32_t index = 0; index < rule->pre->count; index++) {
        is_matched[match[index]] = true;
    }
    g_autoptr(NestedGraph) result = rewrite_apply(unfolded, rule, match, is_absent, stays);
    return walk->visit(&(Successor){walk->rule, unfolded, is_matched, is_absent, stays, result},
                       walk->context);
}

bool successors_visit(const RewriteSystem *system, const NestedGraph *source,
                      SuccessorVisitor visit, void *context) {
    g_autoptr(NestedGraph) graph = nested_copy(source, NULL);
    for (uint32_t node = 0; node < graph->count; node++) {
        graph->nodes[node].origin = node;
    }
    for (Walk walk = {system, 0, visit, context}; walk.rule < system->rules->len; walk.rule++) {
        if (!rewrite_matches(graph, rewrite_rule(system, walk.rule)->pre, visit_match, &walk)) {
            return false;
        }
    }
    return true;
}
