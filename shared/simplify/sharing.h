/* What other threads can do to a variable while one thread stands at a location, given the order
 * of creates and joins and the locks that it holds. Locals and inputs are out of their reach. */
#pragma once

#include "shared/simplify/locks.h"

typedef struct Sharing Sharing;

/* The program is sealed. Its locations and routines must not change while the result is in use. */
Sharing *sharing_new(const Program *program);
void sharing_free(Sharing *sharing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sharing, sharing_free)

const Overlap *sharing_overlap(const Sharing *sharing);

/* No other thread exists. */
bool sharing_is_alone(const Sharing *sharing, LocationId at);

/* No other thread can write the variable. */
bool sharing_is_stable(Sharing *sharing, LocationId at, VariableId variable);

/* No other thread can read or write it. */
bool sharing_is_unseen(Sharing *sharing, LocationId at, VariableId variable);

/* It is written only while there is just one thread. */
bool sharing_is_settled(const Sharing *sharing, VariableId variable);

/* Whether the step is independent of all that others can do while its thread stands `at`. */
bool sharing_is_private(Sharing *sharing, LocationId at, const Step *step);

/* Whether the step writes a lock that its thread holds both before and after. */
bool sharing_rewrites_lock(const Sharing *sharing, const Step *step);

/* All that matters of a location for who can be where at the same time. */
typedef struct {
    LocationId like;
    LockSet locks;
} Situation;

Situation sharing_situation(const Sharing *sharing, LocationId at);
bool sharing_can_coincide(const Sharing *sharing, Situation first, Situation second);

static inline bool situations_are_equal(Situation first, Situation second) {
    return first.like == second.like && first.locks == second.locks;
}
