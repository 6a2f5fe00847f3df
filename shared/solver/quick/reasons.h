/* What a fact rests on: some of the open case splits, and some of the question's assumptions. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_SPLITS = 128,
    ASSUMPTION_BITS = 256,
    REASON_WORDS = (MAX_SPLITS + ASSUMPTION_BITS) / 64
};

typedef struct {
    uint64_t words[REASON_WORDS];
} Reasons;

/* A split has the bit of its depth. Assumptions may share a bit, which only makes cores larger. */
static inline unsigned reason_of_assumption(size_t index) {
    return MAX_SPLITS + (unsigned)(index % ASSUMPTION_BITS);
}

static inline bool reasons_have(const Reasons *reasons, unsigned bit) {
    return (reasons->words[bit / 64] >> (bit % 64)) & 1U;
}

static inline void reasons_add(Reasons *reasons, unsigned bit) {
    reasons->words[bit / 64] |= UINT64_C(1) << (bit % 64);
}

static inline void reasons_remove(Reasons *reasons, unsigned bit) {
    reasons->words[bit / 64] &= ~(UINT64_C(1) << (bit % 64));
}

static inline void reasons_unite(Reasons *reasons, const Reasons *others) {
    for (unsigned i = 0; i < REASON_WORDS; i++) {
        reasons->words[i] |= others->words[i];
    }
}
