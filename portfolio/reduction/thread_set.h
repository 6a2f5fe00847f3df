/* Sets of threads. A search keeps each live thread in a slot, from 0 (main) up, and describes a
 * control state by an array that holds each slot's location, or NO_ID for an empty slot. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_THREADS = 64 };

/* Bit i stands for the thread in slot i. */
typedef uint64_t ThreadSet;

static inline ThreadSet thread_set_of(unsigned thread) { return UINT64_C(1) << thread; }
static inline bool thread_set_has(ThreadSet set, unsigned thread) { return (set >> thread) & 1U; }

/* The lowest slot of a set that is not empty. */
static inline unsigned thread_set_first(ThreadSet set) { return (unsigned)__builtin_ctzll(set); }

/* Removes the lowest slot from a set that is not empty, and returns it. */
static inline unsigned thread_set_take(ThreadSet *set) {
    unsigned thread = thread_set_first(*set);
    *set &= *set - 1;
    return thread;
}
