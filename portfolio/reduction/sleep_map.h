/* Sleep maps: sleep sets for several commutativity relations at once.
 *
 * The relations are numbered from the most abstract (0) to the concrete one. Their union is unsafe:
 * a trace may be reordered towards a proven one by a concrete swap and then by an abstract swap,
 * never the other way round. So each state has a budget, the highest level that its subtree may
 * use, and each sleeper has a price, the least level at which swapping it back may start.
 *
 * A subtree explored under budget b has no bad run even as level b sees it. A thread whose steps
 * were explored under budgets of at most b falls asleep at price b. With one level, this is a plain
 * sleep set. */
#pragma once

#include "portfolio/reduction/thread_set.h"

enum { MAX_LEVELS = 2 };

typedef struct {
    ThreadSet within[MAX_LEVELS]; /* the threads that are asleep at that price or a lower one */
} SleepMap;

/* Those of `threads` whose next steps commute, at `level`, with the step being taken. */
typedef ThreadSet (*Commuters)(void *context, unsigned level, ThreadSet threads);

void sleep_map_add(SleepMap *map, unsigned thread, unsigned price);

/* The map after a step whose edge has this budget. */
SleepMap sleep_map_after(const SleepMap *sleepy, unsigned budget, Commuters commuters,
                         void *context);

/* Whether `larger` lets every thread sleep that `smaller` does, and at no higher price. */
static inline bool sleep_map_is_within(const SleepMap *smaller, const SleepMap *larger) {
    ThreadSet missing = 0;
    for (unsigned level = 0; level < MAX_LEVELS; level++) {
        missing |= smaller->within[level] & ~larger->within[level];
    }
    return missing == 0;
}

static inline ThreadSet sleep_map_threads(const SleepMap *map) {
    return map->within[MAX_LEVELS - 1];
}
