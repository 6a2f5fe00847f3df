/* When a run of steps may be taken at once: Lipton's theory of reduction.
 *
 * A step moves right if it can always be swapped with another thread's step after it, as taking a
 * lock can. It moves left if it can be swapped with one before it, as freeing a lock can. Private
 * steps do both. Right movers, then at most one other step or atomic section, then left movers can
 * be pushed together in every run. A run that ends in their midst is mended by undoing the right
 * movers, or by adding the left movers, which therefore must not wait. */
#pragma once

#include "shared/simplify/path.h"
#include "shared/simplify/sharing.h"

typedef struct {
    const Program *program;
    Sharing *sharing;
} Movers;

/* Whether every step and probe that leaves a plain location may be appended to the path. */
bool movers_allow(const Movers *movers, const Path *path, LocationId at);

/* Updates the phase of a path to which `step` has just been appended. */
void movers_advance(const Movers *movers, Path *path, const Step *step);

/* Whether going on would join two writes that an atom must see apart, even in an atomic section. */
bool movers_hide_write(const Movers *movers, const Path *path, LocationId at);
