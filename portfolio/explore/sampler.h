/* Picks inputs for a random run: small numbers, the program's constants and their neighbours, and
 * the ends of ranges. */
#pragma once

#include "portfolio/explore/dice.h"
#include "portfolio/explore/world.h"

typedef struct {
    Chooser chooser;
    World *world; /* the caller sets it, once the world is made with `chooser` */
    Dice *dice;
    GArray *constants; /* Number; NULL until one is needed */
    /* The taste of the present run. */
    uint32_t small_count; /* small numbers lie below this */
    uint32_t odd_share;   /* of 16: how many numbers are not small */
    uint32_t true_share;  /* of 16: how many inputs with two values get the greater */
    uint64_t
        symbolic_variables; /* those whose term_variable_bit is here get symbols if they are wide */
    bool has_guessed;       /* set when a value that is not modelled is drawn */
    bool is_wide;           /* set while a guard has turned that taste down */
} Sampler;

void sampler_init(Sampler *sampler, Dice *dice);
void sampler_release(Sampler *sampler);

/* Takes another taste. */
void sampler_vary(Sampler *sampler);

/* Until the next taste, some or all inputs with many values are left open, as symbols. */
void sampler_use_symbols(Sampler *sampler);
