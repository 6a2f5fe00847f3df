/* Invariants of a flow from Spacer, Z3's solver for Horn clauses. */
#pragma once

#include "portfolio/invariants/clauses.h"
#include "portfolio/invariants/invariants.h"

/* As invariants_guess, within about `effort_ms` of processor time. */
InvariantStatus invariants_by_spacer(const Flow *flow, unsigned effort_ms, GPtrArray *invariants);

/* The same for any clauses; `invariants` has a list for each relation. */
InvariantStatus horn_solve_by_spacer(const HornSystem *system, unsigned effort_ms,
                                     GPtrArray *invariants);
