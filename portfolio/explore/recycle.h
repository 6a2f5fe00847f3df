/* Symbols and fresh numbers that are used again once a state no longer mentions them, so that loops
 * which draw inputs or allocate blocks come back to states that were seen before.
 *
 * Only the first few are recycled; past those, counters in the state hand out new ones. */
#pragma once

#include "portfolio/explore/world.h"

typedef struct Recycler Recycler;

Recycler *recycler_new(World *world);
void recycler_free(Recycler *recycler);

/* What the world mentions, and what was drawn since. Bit i stands for the symbols whose number is i
 * modulo 64, and for the fresh number FIRST_FRESH + i. */
typedef struct {
    uint64_t symbols, names;
} Mentions;

Mentions recycler_survey(Recycler *recycler);

/* These two draw what is not in `used`, and add it. The same variable, and the same `thread` for a
 * name, tend to get the same, whatever the order in which threads draw. */
Value recycler_draw_symbol(Recycler *recycler, Mentions *used, VariableId variable);
Value recycler_draw_name(Recycler *recycler, Mentions *used, VariableId variable,
                         const Value *frame);

/* Drops the cells of objects that nothing refers to, and what is known of forgotten symbols. */
void recycler_collect(Recycler *recycler);
