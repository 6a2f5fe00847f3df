/* Sets of predicates, by their numbers in a proof. A set stands for their conjunction. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PREDICATE_WORDS = 12, MAX_PREDICATES = PREDICATE_WORDS * 64 };

typedef struct {
    uint64_t words[PREDICATE_WORDS];
} PredicateSet;

static inline void predicate_set_add(PredicateSet *set, unsigned predicate) {
    set->words[predicate / 64] |= UINT64_C(1) << (predicate % 64);
}

static inline bool predicate_set_has(const PredicateSet *set, unsigned predicate) {
    return (set->words[predicate / 64] >> (predicate % 64)) & 1U;
}

static inline bool predicate_set_is_within(const PredicateSet *smaller,
                                           const PredicateSet *larger) {
    for (unsigned i = 0; i < PREDICATE_WORDS; i++) {
        if (smaller->words[i] & ~larger->words[i]) {
            return false;
        }
    }
    return true;
}

static inline void predicate_set_unite(PredicateSet *set, const PredicateSet *other) {
    for (unsigned i = 0; i < PREDICATE_WORDS; i++) {
        set->words[i] |= other->words[i];
    }
}

static inline void predicate_set_subtract(PredicateSet *set, const PredicateSet *other) {
    for (unsigned i = 0; i < PREDICATE_WORDS; i++) {
        set->words[i] &= ~other->words[i];
    }
}

/* Writes the members to `list`, which has room for MAX_PREDICATES, and returns how many there are.
 */
static inline unsigned predicate_set_list(const PredicateSet *set, uint16_t *list) {
    unsigned count = 0;
    for (unsigned i = 0; i < PREDICATE_WORDS; i++) {
        for (uint64_t rest = set->words[i]; rest != 0; rest &= rest - 1) {
            list[count++] = (uint16_t)(i * 64 + (unsigned)__builtin_ctzll(rest));
        }
    }
    return count;
}
