/* When swapping two neighbouring transitions of different threads changes what happens.
 *
 * A reduction only ever moves a sleeper to the front, so one direction is enough: whatever "step,
 * then sleeper" does, "sleeper, then step" must be able to do. Both orders get the same inputs. */
#pragma once

#include "portfolio/refine/predicates/predicates.h"

/* A step of a thread, and what may stand for it after a swap. */
typedef struct {
    Transition own;
    /* The same, or any other step between the same two locations: "if (x > m) m = x" commutes with
     * its like only as a whole. */
    Transition any;
} Swapped;

/* One transition that acts as the first of `count` whose guard holds. The caller frees its updates.
 */
Transition swap_first_enabled(uint32_t count, const Transition *const *transitions);

/* Holds in the states, and for the inputs, where that fails. */
Term swap_violation(const Swapped *step, const Swapped *sleeper);

/* Holds where the step turns the alarm on. */
Term swap_raises_alarm(const Transition *step, const Transition *alarm);

/* The transition as a proof sees it that mentions only the variables in the set `mentioned`. Each
 * other variable that it reads becomes one input, the variable with this `version`; none is
 * written. Every triple of that proof holds for the result too. The caller frees its updates. Its
 * guard is NULL if it cannot be written down. */
Transition swap_abstract(const Program *program, const Transition *transition,
                         GHashTable *mentioned, uint32_t version);
