/* States in a few bytes, with nothing lost.
 *
 * A thread is packed to the id of a pooled record of its location and live locals. A state lists
 * the shared values that steps can change (if there are many, the ids of pooled groups of them),
 * and then the records in sorted order. So states that differ only in dead locals, or in which of
 * two like threads is which, are the same. A thread that can have no more effect is left out. */
#pragma once

#include "portfolio/explore/world.h"

typedef struct {
    PoolId record;
    uint32_t thread;
} PackedThread;

typedef struct {
    World *world;
    Pool parts;            /* records and groups */
    PoolId *groups;        /* of the state that was last unpacked */
    uint32_t group_count;  /* 0 if the shared values are listed singly */
    PackedThread *threads; /* of the state that was last packed, in its order */
    uint32_t thread_count, thread_capacity;
    uint64_t *record;
    bool keeps_all_threads;
} Packer;

void packer_init(Packer *packer, World *world);
void packer_release(Packer *packer);

/* The most words that the world's present state can take. */
size_t packer_bound(const Packer *packer);

/* The record of a frame; 0 for a thread that is left out. */
PoolId packer_pack_thread(Packer *packer, const Value *frame);

/* Returns the number of words. */
uint32_t packer_pack(Packer *packer, uint64_t *words);

/* Puts a world that was started into this state, with no history. */
void packer_unpack(Packer *packer, const uint64_t *words);
