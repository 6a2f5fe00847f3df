/* Finds what recursive calls return. */
#pragma once

#include "portfolio/termination/recursion.h"

/* Claims for recursion_remove that seem to hold: bounds on each result, and on its distance from
 * each argument, under the conditions that the callee tests. */
GPtrArray *summary_claims(const Recursion *recursion);
