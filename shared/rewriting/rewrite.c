#include "shared/rewriting/rewrite.h"

#include <string.h>

typedef struct {
    const NestedGraph *pattern;
    const uint32_t *fixed; /* NULL, or by node of the pattern: its match, or NO_ID */
    bool unfolds;
    uint32_t *match;
    MatchVisitor visit;
    void *context;
} Matcher;

static bool has_edges(const NestedGraph *graph, uint32_t from, uint32_t to, Edges wanted) {
    return (*nested_edges(graph, from, to) & wanted) == wanted;
}

/* Whether `node` can match node `index` of the pattern, given the matches before it. */
static bool fits(const NestedGraph *graph, const NestedGraph *pattern, const uint32_t *match,
                 uint32_t index, uint32_t node) {
    uint32_t label = pattern->nodes[index].label;
    bool does = (label == ANY_LABEL || label == graph->nodes[node].label) &&
                has_edges(graph, node, node, *nested_edges(pattern, index, index));
    for (uint32_t earlier = 0; does && earlier < index; earlier++) {
        does = match[earlier] != node &&
               has_edges(graph, node, match[earlier], *nested_edges(pattern, index, earlier)) &&
               has_edges(graph, match[earlier], node, *nested_edges(pattern, earlier, index));
    }
    return does;
}

static bool match_from(const Matcher *matcher, const NestedGraph *graph, uint32_t index) {
    if (index == matcher->pattern->count) {
        return matcher->visit(graph, matcher->match, matcher->context);
    }
    uint32_t fixed = matcher->fixed == NULL ? NO_ID : matcher->fixed[index];
    for (uint32_t node = 0; node < graph->count; node++) {
        if ((fixed != NO_ID && node != fixed) ||
            !fits(graph, matcher->pattern, matcher->match, index, node)) {
            continue;
        }
        g_autoptr(NestedGraph) unfolded =
            matcher->unfolds && graph->nodes[node].depth > 0 ? nested_copy(graph, NULL) : NULL;
        matcher->match[index] = node;
        while (unfolded != NULL && unfolded->nodes[matcher->match[index]].depth > 0) {
            matcher->match[index] = nested_unfold(unfolded, matcher->match[index]);
        }
        if (!match_from(matcher, unfolded != NULL ? unfolded : graph, index + 1)) {
            return false;
        }
    }
    return true;
}

bool rewrite_matches(const NestedGraph *graph, const NestedGraph *pattern, MatchVisitor visit,
                     void *context) {
    g_autofree uint32_t *match = ids_new(pattern->count);
    return match_from(&(Matcher){pattern, NULL, true, match, visit, context}, graph, 0);
}

static bool stop(const NestedGraph *graph G_GNUC_UNUSED, const uint32_t *match G_GNUC_UNUSED,
                 void *context G_GNUC_UNUSED) {
    return false;
}

bool rewrite_has_match(const NestedGraph *graph, const NestedGraph *pattern) {
    return !rewrite_matches(graph, pattern, stop, NULL);
}

bool rewrite_is_match(const NestedGraph *graph, const NestedGraph *pattern, const uint32_t *match) {
    for (uint32_t index = 0; index < pattern->count; index++) {
        if (match[index] >= graph->count || !fits(graph, pattern, match, index, match[index])) {
            return false;
        }
    }
    return true;
}

typedef struct {
    const RewriteRule *rule;
    const uint32_t *match;
    bool *is_absent;
} Barrier;

static bool is_matched(const Barrier *barrier, uint32_t node) {
    for (uint32_t index = 0; index < barrier->rule->pre->count; index++) {
        if (barrier->match[index] == node) {
            return true;
        }
    }
    return false;
}

/* Of several nodes that may be missing, it is not known which one is; so all stay. */
static bool note_barrier(const NestedGraph *graph G_GNUC_UNUSED, const uint32_t *match,
                         void *context) {
    const Barrier *barrier = context;
    uint32_t uncertain = NO_ID;
    for (uint32_t index = 0; barrier->is_absent != NULL && index < barrier->rule->no->count;
         index++) {
        if (!is_matched(barrier, match[index])) {
            if (uncertain != NO_ID) {
                return true;
            }
            uncertain = match[index];
        }
    }
    if (uncertain != NO_ID) {
        barrier->is_absent[uncertain] = true;
    }
    return uncertain != NO_ID;
}

bool rewrite_is_barred(const NestedGraph *graph, const RewriteRule *rule, const uint32_t *match,
                       bool *is_absent) {
    if (rule->no == NULL) {
        return false;
    }
    g_autofree uint32_t *fixed = ids_new(rule->no->count);
    g_autofree uint32_t *no_match = ids_new(rule->no->count);
    for (uint32_t index = 0; index < rule->no->count; index++) {
        fixed[index] = rule->no_is[index] == NO_ID ? NO_ID : match[rule->no_is[index]];
    }
    Barrier barrier = {rule, match, is_absent};
    return !match_from(&(Matcher){rule->no, fixed, false, no_match, note_barrier, &barrier}, graph,
                       0);
}

static void add_post(NestedGraph *graph, const RewriteRule *rule, const uint32_t *match) {
    const NestedGraph *post = rule->post;
    g_autofree uint32_t *nodes = ids_new(post->count);
    for (uint32_t index = 0; index < rule->pre->count; index++) {
        if (rule->becomes[index] != NO_ID) {
            nodes[rule->becomes[index]] = match[index];
        }
    }
    for (uint32_t index = 0; index < post->count; index++) {
        if (nodes[index] == NO_ID) {
            nodes[index] = nested_add(graph, post->nodes[index]);
        } else if (post->nodes[index].label != ANY_LABEL) {
            graph->nodes[nodes[index]].label = post->nodes[index].label;
        }
    }
    for (uint32_t from = 0; from < post->count; from++) {
        for (uint32_t to = 0; to < post->count; to++) {
            *nested_edges(graph, nodes[from], nodes[to]) |= *nested_edges(post, from, to);
        }
    }
}

NestedGraph *rewrite_apply(const NestedGraph *graph, const RewriteRule *rule, const uint32_t *match,
                           const bool *is_absent, bool *stays) {
    g_autoptr(NestedGraph) changed = nested_copy(graph, NULL);
    for (uint32_t from = 0; from < rule->pre->count; from++) {
        for (uint32_t to = 0; to < rule->pre->count; to++) {
            *nested_edges(changed, match[from], match[to]) &= ~*nested_edges(rule->pre, from, to);
        }
    }
    add_post(changed, rule, match);
    g_autofree bool *is_kept = g_new(bool, changed->count + 1);
    for (uint32_t node = 0; node < changed->count; node++) {
        is_kept[node] = is_absent == NULL || node >= graph->count || !is_absent[node];
    }
    for (uint32_t index = 0; index < rule->pre->count; index++) {
        is_kept[match[index]] = rule->becomes[index] != NO_ID;
    }
    if (stays != NULL) {
        memcpy(stays, is_kept, graph->count);
    }
    NestedGraph *result = nested_copy(changed, is_kept);
    nested_normalise(result);
    return result;
}

static bool is_barred(const NestedGraph *state, const uint32_t *match, void *rule) {
    return rewrite_is_barred(state, rule, match, NULL);
}

bool rewrite_is_enabled(const NestedGraph *state, const RewriteRule *rule) {
    return !rewrite_matches(state, rule->pre, is_barred, (void *)rule);
}
