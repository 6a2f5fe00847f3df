/* Visits every state of the reduced graph, breadth first. The pool of states is also the queue.
 *
 * No thread is put off for ever: a state is expanded fully unless one of its chosen successors
 * comes later in the queue, so from every state some chain of edges leads to a fully expanded one.
 */
#pragma once

#include "portfolio/engine.h"
#include "portfolio/explore/witness.h"

typedef struct Exhaustion Exhaustion;

typedef struct {
    bool uses_persistent_sets;
    bool uses_sleep_sets;
    Choice order;              /* for sleep sets */
    uint32_t part, part_count; /* not with sleep sets */
} Pruning;

typedef struct {
    const Layout *layout; /* of the program to search */
    const Layout *exact;  /* of the program that counterexamples are for */
    Pruning pruning;
    uint32_t thread_limit;
} ExhaustionPlan;

typedef enum {
    EXHAUSTION_PAUSED,
    EXHAUSTION_COMPLETE,
    EXHAUSTION_REFUTED, /* `witness` has a schedule */
    EXHAUSTION_DOUBTED, /* a bad state did not replay, and `witness` says why; it can go on */
} ExhaustionStatus;

typedef struct {
    uint64_t states, steps, bytes, solver_calls;
    uint64_t effort;          /* in units of about one plain step */
    uint64_t symbolic_effort; /* the part of that which went into path conditions */
    uint32_t depth;           /* in edges, of the states that are being expanded */
    bool has_hit_limit;
} ExhaustionTally;

Exhaustion *exhaustion_new(const ExhaustionPlan *plan);
void exhaustion_free(Exhaustion *self);

/* Goes on for about this much effort. */
ExhaustionStatus exhaustion_advance(Exhaustion *self, uint64_t effort, Witness *witness);

/* Whether every part of a split search has done just the same so far. */
bool exhaustion_is_common(const Exhaustion *self);

ExhaustionTally exhaustion_tally(const Exhaustion *self);
