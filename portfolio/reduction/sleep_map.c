#include "portfolio/reduction/sleep_map.h"

void sleep_map_add(SleepMap *map, unsigned thread, unsigned price) {
    for (unsigned level = price; level < MAX_LEVELS; level++) {
        map->within[level] |= thread_set_of(thread);
    }
}

/* A sleeper's price rises to the least level, at or above it, at which it commutes with the step.
 * Prices never fall, so the swaps that move it back get ever more abstract, which is the safe way
 * round. If no level within the budget will do, it wakes. */
SleepMap sleep_map_after(const SleepMap *sleepy, unsigned budget, Commuters commuters,
                         void *context) {
    SleepMap after;
    ThreadSet kept = 0;
    for (unsigned level = 0; level < MAX_LEVELS; level++) {
        ThreadSet open = level <= budget ? sleepy->within[level] & ~kept : 0;
        kept |= open == 0 ? 0 : commuters(context, level, open);
        after.within[level] = kept;
    }
    return after;
}
