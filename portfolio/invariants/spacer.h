/* Invariants of a flow from Spacer, Z3's solver for Horn clauses. */
#pragma once

#include "portfolio/invariants/invariants.h"

/* As invariants_guess, within about `effort_ms` of processor time. */
InvariantStatus invariants_by_spacer(const Flow *flow, unsigned effort_ms, GPtrArray *invariants);
