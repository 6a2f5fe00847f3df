/* Sleep sets for a search that stores each state once.
 *
 * Each state keeps the threads that were asleep on every arrival so far, by their places in its
 * packed form. An arrival that wakes one puts the state in the queue again. Twins sleep all
 * together or not at all, since only the first of them is ever moved. */
#pragma once

#include "portfolio/explore/pack.h"
#include "portfolio/reduction/order.h"

typedef struct {
    ThreadSet asleep;
    OrderState order_state;
    bool is_queued;
} Rest;

typedef struct Slumber Slumber;

Slumber *slumber_new(const Program *program, Choice order);
void slumber_free(Slumber *slumber);

/* Notes an arrival at a state, and returns whether the state is still to be expanded. */
bool slumber_arrive(Slumber *slumber, PoolId state, bool is_new, Rest rest);

/* A state that was expanded and has woken since, or 0. */
PoolId slumber_take_woken(Slumber *slumber);

/* Begins to expand `state`, which the world is in. */
void slumber_load(Slumber *slumber, PoolId state, const World *world);

/* The thread of this rank in the order, or NO_ID if it is asleep. */
uint32_t slumber_thread_at(const Slumber *slumber, uint32_t rank);

/* An edge begins, crosses some steps of its thread, and ends in the state that was last packed. */
void slumber_begin_edge(Slumber *slumber, uint32_t thread);
void slumber_cross(Slumber *slumber, StepId step);
Rest slumber_end_edge(const Slumber *slumber, const Packer *packer);

/* All edges of this thread are done, so it sleeps in those that follow. */
void slumber_note_explored(Slumber *slumber, uint32_t thread);
