/* A program as a fair transition system, whose fair infinite runs are its counterexamples.
 *
 * A node says where each thread stands, the state of the formula's automaton, and the values of the
 * variables that are tracked and known. The links from a node mention only the other variables. So
 * a finite program whose values are all tracked becomes a plain graph, with every guard true. */
#pragma once

#include "portfolio/termination/automaton.h"

enum {
    NODE_START = 0, /* before the initial values are set */
    NODE_DOUBT =
        1, /* entered where something is not modelled; it loops, so that TRUE rules it out */
    MAX_SLOTS = 24,
    /* Obligations: to take steps that count, to keep promises, and to let each thread move. */
    OBLIGATION_PROGRESS = 0,
    FIRST_PROMISE = 1,
    FIRST_TURN = FIRST_PROMISE + MAX_PROMISES,
};

/* A place for one thread at a time. Its name owns that thread's locals. */
typedef struct {
    ThreadName name;
    StepId origin; /* the create step; NO_ID for the first thread */
} Slot;

typedef struct {
    uint32_t automaton_state;
    uint32_t known_count;
    LocationId locations[MAX_SLOTS]; /* NO_ID for an empty slot */
    Change known[];                  /* by the variable's term id; the values have no variables */
} GraphNode;

/* What a link stands for: nothing, one step, or two other passages. The inputs of its i-th step,
 * from 1, have version i. */
typedef struct {
    uint32_t length;        /* in steps */
    uint32_t first, second; /* passages, or NO_ID */
    uint32_t slot;
    StepId step;
    uint32_t partner;     /* the slot that is filled or joined; NO_ID if a new thread gets none */
    const Change *chosen; /* the inputs that were given values */
    uint32_t chosen_count;
    bool is_spurious;
    const char *doubt; /* for a link to NODE_DOUBT */
} Passage;

typedef struct {
    const Program *program;
    FairSystem system; /* a link's label is its passage; passage 0 is nothing */
    GPtrArray *nodes;  /* GraphNode *; NULL for NODE_START and NODE_DOUBT */
    GArray *passages;
    Slot slots[MAX_SLOTS];
    uint32_t slot_count;
    GPtrArray *storage;
} Graph;

Graph *fair_graph_new(const Program *program);
void fair_graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, fair_graph_free)

/* A copy that lives as long as the graph. */
const Change *graph_keep(Graph *graph, const GArray *changes);

uint32_t graph_add_passage(Graph *graph, Passage passage);

static inline const Passage *graph_passage(const Graph *graph, uint32_t label) {
    return &g_array_index(graph->passages, Passage, label);
}

static inline const GraphNode *graph_node(const Graph *graph, uint32_t node) {
    return graph->nodes->pdata[node];
}

/* Variables that the graph adds to the program's: the next fresh number, and threads' ids. */
Term graph_fresh_counter(const Graph *graph);
Term graph_id_part(const Graph *graph, uint32_t slot, uint32_t index);

/* A variable of the program, as the thread in this slot has it; an input gets version 1. */
Term graph_variable(const Graph *graph, uint32_t slot, VariableId variable);

/* The term with the values that the node knows put in. */
Term node_fold(const GraphNode *node, Term term);

/* A term of the program, as the thread in this slot reads it at this node. */
Term graph_read(const Graph *graph, const GraphNode *node, uint32_t slot, Term term);

/* The value that a term has after the link, with its inputs numbered after the link's. */
Term graph_after(const Graph *graph, const Link *link, Term term);

/* The link that takes `first` and then `second`. */
Link graph_compose(Graph *graph, const Link *first, const Link *second);

/* Appends a term under the program's own names. */
void graph_print_term(GString *text, const Graph *graph, Term term);
