#include "portfolio/invariants/flow.h"

static bool add_live_before(const Flow *flow, const Arc *arc, GPtrArray *live) {
    const GPtrArray *after = live->pdata[arc->to];
    GPtrArray *before = live->pdata[arc->from];
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    for (guint i = 0; i < arc->effect->guards->len; i++) {
        term_collect_variables(terms_at(arc->effect->guards, i), read);
    }
    for (guint i = 0; i < after->len; i++) {
        term_collect_variables(effect_apply(arc->effect, terms_at(after, i)), read);
    }
    guint count = before->len;
    for (guint i = 0; i < read->len; i++) {
        if (!formula_is_transient(flow->program, terms_at(read, i))) {
            terms_add(before, terms_at(read, i));
        }
    }
    return before->len > count;
}

GPtrArray *flow_live_variables(const Flow *flow) {
    GPtrArray *live = term_lists_new(flow->node_count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (guint i = flow->arcs->len; i-- > 0;) {
            has_grown |= add_live_before(flow, flow_arc(flow, i), live);
        }
    }
    return live;
}

uint32_t *flow_distances(const Flow *flow) {
    uint32_t *distances = g_new(uint32_t, flow->node_count);
    for (uint32_t node = 0; node < flow->node_count; node++) {
        distances[node] = node == FLOW_BAD ? 0 : NO_ID;
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (guint i = flow->arcs->len; i-- > 0;) {
            const Arc *arc = flow_arc(flow, i);
            if (!arc->is_optional && distances[arc->to] != NO_ID &&
                distances[arc->to] + 1 < distances[arc->from]) {
                distances[arc->from] = distances[arc->to] + 1;
                has_changed = true;
            }
        }
    }
    return distances;
}

bool *flow_cyclic_arcs(const Flow *flow) {
    size_t count = flow->node_count;
    g_autofree bool *reaches = g_new0(bool, count *count);
    for (guint i = 0; i < flow->arcs->len; i++) {
        reaches[flow_arc(flow, i)->from * count + flow_arc(flow, i)->to] = true;
    }
    for (size_t via = 0; via < count; via++) {
        for (size_t from = 0; from < count; from++) {
            for (size_t to = 0; reaches[from * count + via] && to < count; to++) {
                reaches[from * count + to] |= reaches[via * count + to];
            }
        }
    }
    bool *is_cyclic = g_new(bool, flow->arcs->len + 1);
    for (guint i = 0; i < flow->arcs->len; i++) {
        is_cyclic[i] = reaches[flow_arc(flow, i)->to * count + flow_arc(flow, i)->from];
    }
    return is_cyclic;
}
