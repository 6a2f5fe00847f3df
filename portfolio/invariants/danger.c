#include "portfolio/invariants/danger.h"

#include "portfolio/invariants/projection.h"

enum { MAX_DANGERS = 4, MAX_WITH_OPTIONAL = 12, MAX_CONJUNCT_SIZE = 100 };

static GPtrArray *pull_back(const Program *program, const Effect *effect, const GPtrArray *after) {
    GPtrArray *before = g_ptr_array_new();
    for (guint i = 0; i < effect->guards->len; i++) {
        terms_add_conjuncts(before, terms_at(effect->guards, i));
    }
    for (guint i = 0; i < after->len; i++) {
        terms_add_conjuncts(before, effect_apply(effect, terms_at(after, i)));
    }
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    for (guint i = before->len; i-- > 0;) {
        if (term_size(terms_at(before, i)) > MAX_CONJUNCT_SIZE) {
            g_ptr_array_remove_index(before, i);
        } else {
            terms_add_transients(inputs, program, terms_at(before, i));
        }
    }
    project_out(program, before, inputs);
    return before;
}

static void add_dangers_through(const Flow *flow, const Arc *arc, guint limit, GPtrArray *dangers) {
    const GPtrArray *later = dangers->pdata[arc->to];
    GPtrArray *earlier = dangers->pdata[arc->from];
    for (guint i = 0; i < later->len && earlier->len < limit; i++) {
        g_ptr_array_add(earlier, pull_back(flow->program, arc->effect, later->pdata[i]));
    }
}

GPtrArray *flow_dangers(const Flow *flow) {
    g_autofree uint32_t *distances = flow_distances(flow);
    GPtrArray *dangers = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (uint32_t node = 0; node < flow->node_count; node++) {
        g_ptr_array_add(dangers, term_lists_new(node == FLOW_BAD));
    }
    for (uint32_t distance = 0; distance < flow->node_count; distance++) {
        for (guint i = 0; i < flow->arcs->len; i++) {
            const Arc *arc = flow_arc(flow, i);
            if (!arc->is_optional && distances[arc->to] == distance &&
                distances[arc->from] > distance && arc->from != FLOW_ENTRY) {
                add_dangers_through(flow, arc, MAX_DANGERS, dangers);
            }
        }
    }
    for (guint i = 0; i < flow->arcs->len; i++) {
        if (flow_arc(flow, i)->is_optional && flow_arc(flow, i)->from != FLOW_ENTRY) {
            add_dangers_through(flow, flow_arc(flow, i), MAX_WITH_OPTIONAL, dangers);
        }
    }
    return dangers;
}

void add_claims_against(const GPtrArray *danger, const GPtrArray *repeats, GPtrArray *claims) {
    g_autoptr(GPtrArray) beyond_exits = g_ptr_array_new();
    for (guint i = 0; i < danger->len; i++) {
        Term conjunct = terms_at(danger, i);
        terms_add_conjuncts(claims, term_not(conjunct));
        terms_add(claims, term_not(term_and(conjunct, terms_at(danger, danger->len - 1))));
        if (!terms_have(repeats, term_not(conjunct))) {
            terms_append(beyond_exits, conjunct);
        }
    }
    terms_add(claims, term_not(terms_conjunction(beyond_exits)));
    terms_add(claims, term_not(terms_conjunction(danger)));
}
