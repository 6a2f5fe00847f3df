/* Ranking functions that suit counter systems: at each location, a sum of its counters with weights
 * that are not negative. It never grows if no node moves to a heavier counter, unless the nodes
 * that a rule matches pay for that. These conditions are far smaller than those of Farkas' lemma.
 */
#pragma once

#include "portfolio/graphs/counter_system.h"
#include "portfolio/ranking/tail.h"

/* As ranking_prove, for the counter system of these transfers. */
bool weights_prove(Inquiry *inquiry, const Transfers *transfers, GArray *uses);
