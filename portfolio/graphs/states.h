/* The plain states that a system reaches while it stays small, with few copies of each group. */
#pragma once

#include "shared/rewriting/run.h"

typedef struct {
    uint32_t from, to; /* `from` is NO_ID for a start */
    uint32_t rule;
} Passage;

typedef struct {
    NestedGraph *graph;
    uint32_t arrival; /* the passage by which it was found */
    uint32_t first_exit, exit_count;
} State;

typedef struct {
    const RewriteSystem *system;
    uint32_t max_copies;
    GArray *states;   /* State, no two of them isomorphic */
    GArray *passages; /* Passage */
    GHashTable *by_shape;
} States;

States states_new(const RewriteSystem *system, uint32_t max_copies);
void states_clear(States *states);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(States, states_clear)

static inline State *state_at(const States *states, uint32_t id) {
    return &g_array_index(states->states, State, id);
}
static inline Passage *passage_at(const States *states, uint32_t id) {
    return &g_array_index(states->passages, Passage, id);
}

/* Adds the passages that leave a state, and the new states that they reach. */
void states_expand(States *states, uint32_t id);

/* The run, as run.h lists it, that takes these passages (uint32_t), the first of them a start.
 * The loop begins with the one at `loop_index`, which may be NO_ID. */
GArray *states_write_run(const States *states, const GArray *passages, uint32_t loop_index);
