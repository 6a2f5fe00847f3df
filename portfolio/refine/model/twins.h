/* Twins: threads of one routine that keep nothing in locals, and that nobody joins.
 *
 * Exchanging the places of two twins changes nothing that any step or probe can see. So a control
 * state keeps twins sorted by location, and n of them have polynomially many states. */
#pragma once

#include "portfolio/refine/model/action.h"

typedef struct {
    ThreadSet all;
    ThreadSet of_slot[MAX_THREADS]; /* with the slot itself; empty if it has no twin */
} Twins;

Twins twins_find(Actions *actions);

/* Sorts the locations within each family of twins. Empty slots stay empty. */
void twins_sort(const Twins *twins, LocationId *locations);

/* Where `threads`, which stand at `before`, are found among the `sorted` locations, together with
 * all their twins that stand at the same places. */
ThreadSet twins_follow(const Twins *twins, ThreadSet threads, const LocationId *before,
                       const LocationId *sorted);
