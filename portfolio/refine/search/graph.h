/* The states that one round has come to.
 *
 * A state covers another of the same control state and budget if it knows no more and lets no more
 * threads sleep: it then has all the other's traces, so the other need not be explored. */
#pragma once

#include "portfolio/refine/search/product.h"

typedef uint32_t NodeId;

typedef enum {
    NODE_OPEN,
    NODE_COVERED, /* by a later node */
    NODE_SAFE,
    NODE_UNSAFE, /* reaches an alarm, and so covers nothing */
} NodeStatus;

typedef struct {
    State state;
    NodeStatus status;
    NodeId sibling; /* the node before it with the same control state */
    NodeId parent;
    const Action *action; /* that led here from the parent */
    ThreadSet woken;      /* the sleepy threads that it woke */
} Node;

/* Holds the nodes of one budget. */
typedef struct {
    GArray *nodes;
    GArray *latest; /* by control state: 1 + its last node */
} Graph;

Graph graph_empty(void);
void graph_clear(Graph *graph);

/* Adding a node moves the others. */
static inline Node *graph_node(const Graph *graph, NodeId id) {
    return &g_array_index(graph->nodes, Node, id);
}

NodeId graph_add(Graph *graph, const State *state);

/* A node that covers the state, or NO_ID. */
NodeId graph_find_cover(const Graph *graph, const State *state);

/* The node of this very state, or NO_ID. */
NodeId graph_find_equal(const Graph *graph, const State *state);

/* Whether the state covers an unsafe node. */
bool graph_is_doomed(const Graph *graph, const State *state);

/* Marks the nodes that the state covers, before it is added. */
void graph_cover_others(Graph *graph, const State *state);

/* Wakes the threads that are awake in a node which differs from the state only in its sleep map.
 * The result covers that node and the state, so one node serves both. */
void graph_merge_sleep(const Graph *graph, State *state);
