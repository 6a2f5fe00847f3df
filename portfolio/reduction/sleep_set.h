/* Sleep sets: a thread whose steps were explored from a state stays asleep in the subtrees of its
 * later siblings, until a step is taken that they do not commute with.
 *
 * Skipping a sleeping thread is sound because its step can be swapped back to where it fell asleep,
 * which gives a trace that is preferred and reaches the same state. So every state is still
 * reached. A search goes through the threads in the order's ranking:
 *
 *     ThreadSet explored = 0;
 *     for each ranked thread that is not in `asleep`:
 *         for each of its steps: visit(successor, sleep_set_after(..., asleep | explored, step));
 *         explored |= thread_set_of(thread);
 */
#pragma once

#include "portfolio/reduction/independence.h"

/* The sleep set after `step`, under syntactic independence. `sleepy` holds the threads that were
 * asleep or already explored, and `locations` are those before the step. */
static inline ThreadSet sleep_set_after(const Independence *independence,
                                        const LocationId *locations, ThreadSet sleepy,
                                        StepId step) {
    return threads_independent_of(independence, locations, sleepy, step);
}

/* For a search that keeps one sleep set with each state, and comes back with `arriving`: shrinks
 * the stored set, and returns the threads that woke. They must now be explored, with the new stored
 * set as `asleep`; the threads of earlier visits do not count as `explored`. */
static inline ThreadSet sleep_set_revisit(ThreadSet *stored, ThreadSet arriving) {
    ThreadSet woken = *stored & ~arriving;
    *stored &= arriving;
    return woken;
}
