/* Disjoint sets of small numbers (union-find). */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Each of `count` members in a set of its own; free it with g_free. */
static inline uint32_t *partition_new(uint32_t count) {
    uint32_t *parents = g_new(uint32_t, count);
    for (uint32_t member = 0; member < count; member++) {
        parents[member] = member;
    }
    return parents;
}

/* The least member of the set. */
static inline uint32_t partition_find(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        member = parents[member] = parents[parents[member]];
    }
    return member;
}

static inline void partition_unite(uint32_t *parents, uint32_t first, uint32_t second) {
    first = partition_find(parents, first);
    second = partition_find(parents, second);
    parents[MAX(first, second)] = MIN(first, second);
}
