/* Remembers what a thread's next move comes to, so that it need not be worked out in every state.
 *
 * The move, with the private steps after it, depends only on the thread's record and on the shared
 * values that its location reads. Those are the key, in full; the result is a list of writes for
 * each way that the move can turn out. A location whose keys seldom come again is given up. */
#pragma once

#include "portfolio/explore/pack.h"

typedef struct MoveCache MoveCache;

/* A list of these: a write, and after the last of each outcome one with BANK_NONE. */
typedef struct {
    Bank bank;
    uint32_t slot;
    Value value;
} Write;

/* `is_private` is by variable: whether a private step may read it. */
MoveCache *move_cache_new(Packer *packer, const bool *is_private);
void move_cache_free(MoveCache *self);

/* For a thread of an unpacked state. If its outcomes are not known it returns false, and the caller
 * goes through them with the three functions below. */
bool move_cache_find(MoveCache *self, uint32_t thread, const Write **first, const Write **end);

/* The world has come to an outcome since `mark`. */
void move_cache_record(MoveCache *self, uint32_t thread, Mark mark);

/* The outcomes depend on more than the key. */
void move_cache_abandon(MoveCache *self);

void move_cache_commit(MoveCache *self);

/* Makes the writes of one outcome, and returns the next. */
static inline const Write *move_cache_take(World *world, uint32_t thread, const Write *write) {
    Value *frame = world->frames[thread];
    for (; write->bank != BANK_NONE; write++) {
        world_write(world, (write->bank == BANK_FRAME ? frame : world->shared) + write->slot,
                    write->value);
    }
    world->calculator.epoch++;
    return write + 1;
}
