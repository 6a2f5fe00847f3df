/* Looks for bugs by random runs, and proves nothing.
 *
 * Each run has a style of its own: how seldom a thread is pre-empted, whether threads take turns or
 * are picked at random, and whether one is held back until the others are done. Runs come in all
 * lengths, and each power of two gets a share of the effort. If the first thread creates a great
 * many others, that opening is played once and many runs go on from there. */
#pragma once

#include "portfolio/explore/layout.h"
#include "shared/run/schedule.h"

enum { CROWD = 40 }; /* this many threads suggest that more are to come */

typedef struct Hunt Hunt;

/* Unless it `uses_symbols`, every input gets a number, and the solver has nothing to do. */
Hunt *hunt_new(const Layout *layout, uint64_t seed, bool uses_symbols);
void hunt_free(Hunt *hunt);

/* Goes on for about this much effort. Returns a counterexample that has been replayed, or NULL. */
Schedule *hunt_advance(Hunt *hunt, uint64_t effort);

/* The most threads that a run has had at once. */
uint32_t hunt_most_threads(const Hunt *hunt);

uint64_t hunt_run_count(const Hunt *hunt);
