/* A set of word sequences, each stored once and in full, so that equal ids mean equal contents.
 *
 * Entries lie one after the other in the order in which they were added, and ids grow in that
 * order. Adding may move them: keep ids, not pointers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/system/hash.h"

/* 0 is no entry. */
typedef uint32_t PoolId;

typedef struct {
    uint32_t length;
    uint32_t tag; /* for the pool's user; starts as 0, and is no part of the contents */
    uint64_t words[];
} PoolEntry;

typedef struct {
    uint32_t hash;
    PoolId id;
} PoolBucket;

typedef struct {
    uint64_t *words;
    size_t used, capacity; /* in words; `used` is the id that the next entry gets */
    PoolBucket *buckets;
    size_t bucket_mask;
    size_t count;
    /* If set, every sequence is added anew, which is quicker; and `used` may be set back. */
    bool keeps_copies;
} Pool;

enum { POOL_FIRST = 1 };

void pool_init(Pool *pool);
void pool_release(Pool *pool);

/* The id of these words, which do not lie in the pool. `hash` is their pool_hash. */
PoolId pool_add_hashed(Pool *pool, const uint64_t *words, uint32_t length, uint32_t hash);

PoolId pool_append(Pool *pool, const uint64_t *words, uint32_t length);

size_t pool_bytes(const Pool *pool);

static inline uint32_t pool_hash(const uint64_t *words, uint32_t length) {
    uint64_t hash = length;
    for (uint32_t i = 0; i < length; i++) {
        hash = hash_mix(hash, words[i]);
    }
    return (uint32_t)(hash_mix(hash, 0) >> 32U);
}

static inline PoolId pool_add(Pool *pool, const uint64_t *words, uint32_t length) {
    return pool->keeps_copies ? pool_append(pool, words, length)
                              : pool_add_hashed(pool, words, length, pool_hash(words, length));
}

/* Lets the processor fetch the bucket of a sequence that is about to be added. */
static inline void pool_prefetch(const Pool *pool, uint32_t hash) {
    __builtin_prefetch(&pool->buckets[hash & pool->bucket_mask]);
}

static inline PoolEntry *pool_entry(const Pool *pool, PoolId id) {
    return (PoolEntry *)&pool->words[id];
}

/* The entry that was added after this one, or `used`. */
static inline PoolId pool_next(const Pool *pool, PoolId id) {
    return id + 1 + pool_entry(pool, id)->length;
}
