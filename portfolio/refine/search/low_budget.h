/* Stratified commutativity tries each edge with budget 0 first: its thread then falls asleep at the
 * lowest price. That is allowed only if no alarm can be reached from there. */
#pragma once

#include "portfolio/refine/search/graph.h"

/* Whether no alarm can be reached from a state with budget 0. `graph` keeps the answers for all
 * states on the way, so that all calls of a round together take linear time. */
bool low_budget_is_safe(Product *product, Graph *graph, const State *state);
