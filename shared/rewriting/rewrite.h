/* Matching patterns and applying rules, on plain states and on nested graphs. */
#pragma once

#include "shared/rewriting/system.h"

/* `match` has a node of `graph` for each node of the pattern. Return false to stop. */
typedef bool (*MatchVisitor)(const NestedGraph *graph, const uint32_t *match, void *context);

/* Visits every match, each in a graph that has as many copies of groups as it needs: those come
 * after the graph's own nodes, and have the same origins. False if it was stopped. */
bool rewrite_matches(const NestedGraph *graph, const NestedGraph *pattern, MatchVisitor visit,
                     void *context);

bool rewrite_has_match(const NestedGraph *graph, const NestedGraph *pattern);

/* Whether `match`, which may be anything, is a match in a plain graph. */
bool rewrite_is_match(const NestedGraph *graph, const NestedGraph *pattern, const uint32_t *match);

/* Whether the rule's `no` graph bars a match of its `pre` graph. In a nested graph only the matched
 * nodes are certainly there: pass `is_absent`, by node, and it marks each node that would bar the
 * rule if it were. For a plain state pass NULL. */
bool rewrite_is_barred(const NestedGraph *graph, const RewriteRule *rule, const uint32_t *match,
                       bool *is_absent);

/* The graph after the rule, without the absent nodes (`is_absent` may be NULL). The nodes that stay
 * keep their order and origins; new ones follow. `stays`, if not NULL, is filled by old node. */
NestedGraph *rewrite_apply(const NestedGraph *graph, const RewriteRule *rule, const uint32_t *match,
                           const bool *is_absent, bool *stays);

/* Whether the rule has a match in a plain state that is not barred. */
bool rewrite_is_enabled(const NestedGraph *state, const RewriteRule *rule);
