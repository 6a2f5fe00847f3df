/* One round of a lasso's loop, taken from any state of its recurrent set at once. */
#pragma once

#include "shared/run/schedule.h"

typedef struct {
    ThreadName name;
    LocationId location, start; /* `start` is NO_ID if the round created the thread */
    GPtrArray *id;              /* Term */
    bool has_moved;
} RoundThread;

/* Terms are over the state before the round, and over what the schedule leaves open in it. */
typedef struct {
    const Program *program;
    GArray *threads;    /* RoundThread, until it is joined */
    GHashTable *values; /* from a variable, with its owner, to its present value if that is new */
    Term premise;       /* the recurrent set, and what is known of fresh numbers */
    Term condition;     /* under which all moves so far can be taken */
    uint32_t move_count;
} Round;

/* It has no thread yet. */
Round *round_new(const Program *program, Term recurrent);
void round_free(Round *round);

/* Takes a reference to `id`. */
void round_add_thread(Round *round, ThreadName name, LocationId location, GPtrArray *id);

static inline RoundThread *round_thread_at(const Round *round, guint index) {
    return &g_array_index(round->threads, RoundThread, index);
}

/* Takes a move that a replay has found enabled; `child` names the thread that it may create. */
void round_take(Round *round, const Schedule *schedule, const Move *move, ThreadName child);

/* The present value of a term whose locals carry their owners. */
Term round_value(const Round *round, Term term);

/* If this is false, whatever the inputs in it, the thread has no step but spurious ones. */
Term round_may_move(const Round *round, const RoundThread *thread);

/* If this is true, the thread has finished, has a STEP_BLOCKED on, or waits in vain to join. */
Term round_is_at_rest(const Round *round, const RoundThread *thread);
