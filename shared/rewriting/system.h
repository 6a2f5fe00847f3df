/* A system of graph-rewriting rules, and its text in Picasso's .dbp format (docs/graphs.md). */
#pragma once

#include "shared/rewriting/nested_graph.h"

/* The node label "_". The edge label 0 is that of an edge without one. */
enum { ANY_LABEL = 0 };

enum { MAX_WRITTEN_NODES = 500 };

typedef struct {
    const char *name;
    unsigned line;
    NestedGraph *pre, *post;
    NestedGraph *no;   /* may be NULL */
    uint32_t *becomes; /* by node of `pre`: the node of `post`, or NO_ID if it is deleted */
    uint32_t *no_is;   /* by node of `no`: the node of `pre` that it shares, or NO_ID */
} RewriteRule;

typedef struct {
    GPtrArray *node_labels, *edge_labels; /* interned names */
    NestedGraph *initial;
    GArray *rules;       /* RewriteRule */
    NestedGraph *target; /* may be NULL */
    unsigned target_line;
} RewriteSystem;

/* NULL, with `error` set in `domain` to "PATH:LINE:COLUMN: cause", if the text is malformed. */
RewriteSystem *rewrite_system_parse(const char *path, const char *text, GQuark domain,
                                    GError **error);

/* The system that a program carries. NULL if its text is malformed, which no front end lets pass.
 */
RewriteSystem *rewrite_system_of(const Program *program);

void rewrite_system_free(RewriteSystem *system);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RewriteSystem, rewrite_system_free)

static inline const RewriteRule *rewrite_rule(const RewriteSystem *system, uint32_t index) {
    return &g_array_index(system->rules, RewriteRule, index);
}

/* Appends a graph as the format writes it, with each line after `indent`. Node n is named "nN". */
void rewrite_print_graph(GString *text, const RewriteSystem *system, const NestedGraph *graph,
                         const char *indent);
