/* Schedules the threads of a walk in a style that is drawn at random for each run. */
#pragma once

#include "portfolio/explore/walk.h"

typedef struct {
    uint32_t step_odds; /* a thread is pre-empted after one step in this many; 0 is never */
    uint32_t loop_odds; /* likewise at the head of a loop */
    bool takes_turns;   /* else the next thread is picked at random */
    bool spares_parent; /* a thread keeps its turn until it has created all that earlier runs saw */
    /* One thread is held back until no other can move: the one that takes this step of the run, or
     * the one that creates this thread. NO_ID is neither. */
    uint32_t held_step, held_creation;
} Style;

typedef struct {
    Walk *walk;
    Style style;
    GArray *circle;       /* uint32_t: the threads that may still move, but for the one held back */
    uint32_t cursor;      /* into the circle: whose turn it is */
    uint32_t held;        /* or NO_ID */
    bool is_atomic;       /* the thread whose turn it is shuts the others out */
    uint64_t last_round;  /* the walk's fingerprint when a thread last came to the head of a loop */
    uint32_t idle_rounds; /* how many such rounds in a row have changed nothing */
    uint32_t most_threads;                /* that any run has had in its circle */
    uint32_t usual_length, usual_threads; /* of earlier runs */
} Run;

void run_init(Run *run, Walk *walk);
void run_release(Run *run);

/* Goes on from the walk's state until no thread can move, a bug is found or `limit` is reached. If
 * it `is_of_neighbours`, only the first thread and two that were created in a row move. */
void run_play(Run *run, uint32_t limit, bool is_of_neighbours);
