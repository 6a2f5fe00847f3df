/* Random numbers for a search's inner loop, where GRand would cost as much as a step. */
#pragma once

#include "portfolio/explore/pool.h"

typedef struct {
    uint64_t state; /* any seed */
} Dice;

static inline uint64_t dice_word(Dice *dice) {
    dice->state += UINT64_C(0xD1B54A32D192ED03);
    return hash_mix(hash_mix(0, dice->state), 0);
}

/* From 0 to `count` - 1. */
static inline uint32_t dice_below(Dice *dice, uint32_t count) {
    return (uint32_t)(((dice_word(dice) >> 32U) * count) >> 32U);
}

static inline bool dice_one_in(Dice *dice, uint32_t count) { return dice_below(dice, count) == 0; }
