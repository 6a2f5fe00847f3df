/* What it means for two actions of different threads to commute, as far as data go. */
#pragma once

#include "portfolio/refine/model/action.h"

/* Holds in the states, and for the inputs, where "step, then sleeper" can do something that
 * "sleeper, then step" cannot; for an alarm as sleeper, where the step turns it on. Unless
 * `mentioned` is NULL, both are first abstracted to the variables in that set (see swap_abstract).
 */
Term pair_violation(Actions *actions, const Action *step, const Action *sleeper,
                    GHashTable *mentioned);
