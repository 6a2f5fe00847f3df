#include "portfolio/explore/pool.h"

#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FIRST_BUCKETS = 256, MANY_BUCKETS = 1 << 16, FIRST_WORDS = 1024, HUGE_PAGE = 2 << 20 };

/* Large tables are read at random, and most of that time would go to finding their pages. */
static void *with_huge_pages(void *block, size_t size) {
    if (size >= (size_t)2 * HUGE_PAGE) {
        size_t before = (uintptr_t)block % (size_t)getpagesize();
        (void)madvise((char *)block - before, size + before, MADV_HUGEPAGE);
    }
    return block;
}

void pool_init(Pool *pool) {
    *pool = (Pool){.words = g_new(uint64_t, FIRST_WORDS),
                   .used = POOL_FIRST,
                   .capacity = FIRST_WORDS,
                   .buckets = g_new0(PoolBucket, FIRST_BUCKETS),
                   .bucket_mask = FIRST_BUCKETS - 1};
}

void pool_release(Pool *pool) {
    g_free(pool->words);
    g_free(pool->buckets);
}

size_t pool_bytes(const Pool *pool) {
    return pool->used * sizeof(uint64_t) + (pool->bucket_mask + 1) * sizeof(PoolBucket);
}

static void double_buckets(Pool *pool) {
    size_t mask = 2 * pool->bucket_mask + 1;
    PoolBucket *buckets =
        with_huge_pages(g_new0(PoolBucket, mask + 1), (mask + 1) * sizeof *buckets);
    for (size_t i = 0; i <= pool->bucket_mask; i++) {
        PoolBucket bucket = pool->buckets[i];
        if (bucket.id == 0) {
            continue;
        }
        size_t place = bucket.hash & mask;
        while (buckets[place].id != 0) {
            place = (place + 1) & mask;
        }
        buckets[place] = bucket;
    }
    g_free(pool->buckets);
    pool->buckets = buckets;
    pool->bucket_mask = mask;
}

PoolId pool_append(Pool *pool, const uint64_t *words, uint32_t length) {
    size_t end = pool->used + 1 + length;
    if (end > pool->capacity) {
        if (end > UINT32_MAX) {
            g_error("more than 32 GiB of states");
        }
        pool->capacity = 2 * end;
        pool->words = with_huge_pages(g_renew(uint64_t, pool->words, pool->capacity),
                                      pool->capacity * sizeof *words);
    }
    PoolId id = (PoolId)pool->used;
    PoolEntry *entry = pool_entry(pool, id);
    entry->length = length;
    entry->tag = 0;
    for (uint32_t i = 0; i < length; i++) {
        entry->words[i] = words[i];
    }
    pool->used = end;
    return id;
}

static bool holds(const PoolEntry *entry, const uint64_t *words, uint32_t length) {
    if (entry->length != length) {
        return false;
    }
    uint64_t difference = 0;
    for (uint32_t i = 0; i < length; i++) {
        difference |= entry->words[i] ^ words[i];
    }
    return difference == 0;
}

PoolId pool_add_hashed(Pool *pool, const uint64_t *words, uint32_t length, uint32_t hash) {
    size_t place = hash & pool->bucket_mask;
    for (; pool->buckets[place].id != 0; place = (place + 1) & pool->bucket_mask) {
        PoolBucket bucket = pool->buckets[place];
        if (bucket.hash == hash && holds(pool_entry(pool, bucket.id), words, length)) {
            return bucket.id;
        }
    }
    PoolId id = pool_append(pool, words, length);
    pool->buckets[place] = (PoolBucket){hash, id};
    /* A small table stays sparse, for speed; a large one fills up, for room. */
    if (++pool->count > pool->bucket_mask / 4 * (pool->bucket_mask < MANY_BUCKETS ? 1 : 3)) {
        double_buckets(pool);
    }
    return id;
}
