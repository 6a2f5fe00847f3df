/* Which variables act as locks, and where they are held.
 *
 * A thread takes a lock by a step that finds it 0 (or false) and makes it something else, and holds
 * it until it may have made it 0 again. While no other thread can make it 0 in between, it has at
 * most one holder, and no step that needs it to be 0 is enabled while it has one. */
#pragma once

#include "shared/program/overlap.h"
#include "shared/simplify/lock_set.h"

typedef struct {
    const Program *program;
    bool *is_lock; /* by variable */
    LockSet *held; /* by location: on every path */
} Locks;

/* `alike` maps each location to one that overlap_is_alike to it. */
Locks locks_recognise(const Program *program, const Overlap *overlap, const LocationId *alike);
void locks_clear(Locks *locks);

/* The locks that no other thread holds when the step is enabled. */
LockSet locks_excluded_by(const Locks *locks, const Step *step);
