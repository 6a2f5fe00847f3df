/* The invariants that support a ranking argument. Facts are lists (GPtrArray of Term) of formulas
 * without inputs, one list for each node. */
#pragma once

#include "portfolio/ranking/inquiry.h"

/* Simple bounds and the system's own conditions, over the variables that are live at each node, and
 * false. Runs begin at `start` in any state, so that node gets none. `equalities` may be NULL. */
GPtrArray *support_guess(const FairSystem *system, uint32_t start, const GPtrArray *equalities);

/* The linear equalities that seem to hold, given the facts that are `known` to. */
GPtrArray *support_equalities(Inquiry *inquiry, uint32_t start, const GPtrArray *known);

/* For each node, a list of the variables that a guard may come to depend on. */
GPtrArray *support_live_variables(const FairSystem *system);

/* Drops facts until every link keeps the rest. They then hold in each run that starts within them.
 */
void support_settle(Inquiry *inquiry, GPtrArray *facts);
