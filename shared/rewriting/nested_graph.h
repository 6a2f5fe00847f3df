/* Nested graphs: finite pictures of infinite sets of labelled graphs.
 *
 * A *group* at level d is a connected set of nodes of depth d or more, and stands for any number of
 * copies of itself. Where a nested graph describes states, any nodes may also be missing, but the
 * edges between those that are there are exactly as drawn. A *plain* graph has only depth 0. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "shared/program/program.h"

enum { MAX_NESTING = 4, MAX_EDGE_LABELS = 64 };

/* The labels of the edges from one node to another, as bits. */
typedef uint64_t Edges;

typedef struct {
    uint32_t label;
    uint32_t depth;
    uint32_t origin; /* the node that it is a copy of, in the graph that was copied; else NO_ID */
} Vertex;

typedef struct {
    uint32_t count, capacity;
    Vertex *nodes;
    Edges *edges; /* capacity by capacity */
} NestedGraph;

NestedGraph *nested_new(void);
void nested_free(NestedGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NestedGraph, nested_free)

static inline Edges *nested_edges(const NestedGraph *graph, uint32_t from, uint32_t to) {
    return &graph->edges[((size_t)from * graph->capacity) + to];
}
static inline bool nested_are_adjacent(const NestedGraph *graph, uint32_t first, uint32_t second) {
    return (*nested_edges(graph, first, second) | *nested_edges(graph, second, first)) != 0;
}

uint32_t nested_add(NestedGraph *graph, Vertex node);

/* The nodes for which `is_kept` holds, or all if it is NULL, in order and with their origins. */
NestedGraph *nested_copy(const NestedGraph *graph, const bool *is_kept);

/* Appends to `members` the group at `level` that holds `node`, with that node first. */
void nested_group(const NestedGraph *graph, uint32_t node, uint32_t level, GArray *members);

/* Adds one copy of the outermost group of `node`, one level less deep; returns the node's copy. */
uint32_t nested_unfold(NestedGraph *graph, uint32_t node);

/* Lowers each group that holds nothing but a deeper group, which changes no meaning. */
void nested_normalise(NestedGraph *graph);

uint32_t nested_depth(const NestedGraph *graph);

/* A plain graph, in which each group is replaced by as many copies as `choose` says. NULL if it
 * would have more than `max_nodes`. */
NestedGraph *nested_instantiate(const NestedGraph *graph, uint32_t (*choose)(void *context),
                                void *context, uint32_t max_nodes);
