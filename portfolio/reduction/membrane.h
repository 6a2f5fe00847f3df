/* Weakly persistent membranes: sets of threads that are enough to explore from a state.
 *
 * A set is a membrane if every bad run from the state has a step of one of its threads, and weakly
 * persistent if the first such step commutes with all that the other threads can do before it. Then
 * every bad run is equivalent to one that starts inside the set, so no thread is put off for ever
 * and no error is hidden. The relation must be unconditional: the swaps happen in other states. */
#pragma once

#include "portfolio/reduction/thread_set.h"

/* What can happen while one thread stands still. What a thread does includes what the threads that
 * it creates do. */
typedef struct {
    /* The threads that can take a step which its next steps or probes do not commute with. */
    ThreadSet conflicts;
    /* The threads that can come to a probe. */
    ThreadSet alarms;
    /* Whether it can be part of a deadlock that is looked for. */
    bool may_wait;
} Outlook;

typedef struct {
    ThreadSet unfinished;
    const uint8_t *ranked; /* those that have a step to take, the most preferred first */
    unsigned ranked_count;
    Outlook (*outlook)(void *context, unsigned thread);
    void *context;
} MembraneView;

/* A small weakly persistent membrane. With each thread that has a step it holds all that are
 * preferred to it, so the order's own representative of a class is the one that stays. */
ThreadSet membrane_find(const MembraneView *view);

/* Whether some weakly persistent membrane has no step outside `asleep`. Then every bad run from
 * here is equivalent to one that starts with a sleeper, and nothing needs exploring. */
bool membrane_is_asleep(const MembraneView *view, ThreadSet asleep);
