/* The graph of states: what is wrong with a state, and which states follow it.
 *
 * An edge is one step of a thread, and then as many more as that thread is a persistent set by
 * itself with a single way to go and no probe on. The states in between are not stored. */
#pragma once

#include "portfolio/explore/cases.h"
#include "portfolio/explore/inspect.h"
#include "portfolio/explore/move_cache.h"
#include "portfolio/explore/pack.h"
#include "portfolio/explore/persistent.h"
#include "portfolio/explore/slumber.h"

typedef struct Graph Graph;

struct Graph {
    Cases cases;
    World *world;
    Packer packer;
    Persistence *persistence;
    Slumber *slumber;      /* NULL unless the caller uses sleep sets */
    MoveCache *move_cache; /* NULL unless the caller wants one; not with sleep sets or a journal */
    bool is_reduced;       /* whether persistent sets are used */
    uint32_t thread_limit; /* no thread is created while there are this many */
    bool has_hit_limit;
    uint64_t step_count;
    uint64_t pair_count; /* of threads that were checked for a race */
    /* Is called with the world in each successor from which a probe can still be reached. */
    void (*emit)(Graph *graph, void *context);
    void *context;
    /* Of the state that is loaded. */
    Mentions used;
    uint32_t thread_count;
    uint32_t atomic_thread; /* or NO_ID */
    bool *movers;           /* by thread: whether it may have a step */
    bool *seeds;
    bool *chosen; /* the threads to expand first */
    uint32_t capacity;
};

/* Leaves the world in the initial state. */
Graph *graph_new(const Layout *layout, bool is_reduced, uint32_t thread_limit);
void graph_free(Graph *graph);

void graph_load(Graph *graph, const uint64_t *words);

/* Reports the violations of the loaded state. Returns whether the inspector said to stop. */
bool graph_inspect(Graph *graph, const Inspector *inspector);

/* Sets `movers` and `chosen`. Returns whether any mover was left out. */
bool graph_choose(Graph *graph);

/* Emits the successors by the threads that are chosen, or by those that are not. */
void graph_expand(Graph *graph, bool is_chosen);
