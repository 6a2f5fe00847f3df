/* One round: a search of the product for an alarm.
 *
 * Paths that follow the order come first, then those that deviate from it once, and so on; among
 * equals, short ones come first. So a proof learns its general predicates from the traces that
 * every relation keeps, before it meets those that a larger proof might let it skip. */
#pragma once

#include "portfolio/refine/search/product.h"

/* One action of a path through the product. */
typedef struct {
    const Action *action;
    const Control *from; /* NULL for the start action */
    ThreadSet woken;     /* the sleepy threads that it woke */
} Leg;

/* The legs of a path from the start action to an alarm that the proof does not rule out, or NULL if
 * there is none. Adds the number of states that it came to to `state_count`. */
GArray *search_for_alarm(Product *product, uint64_t *state_count);

/* Whether there is no such path. If so, appends all states (State) that it came to to `states`. */
bool search_is_safe(Product *product, GArray *states);

static inline const Leg *path_leg(const GArray *path, size_t index) {
    return &g_array_index(path, Leg, index);
}

/* What the proof knows after the first `count` legs, or NULL if it rules them out. */
const PredicateSet *path_known(Product *product, const GArray *path, size_t count);

/* Whether the proof rules out the path or its alarm. */
bool path_is_refuted(Product *product, const GArray *path);

/* Whether the proof shows that the leg at `position` commutes concretely with the sleeper. */
bool path_commutes_at(Product *product, const GArray *path, size_t position, const Action *sleeper);
