/* The conditions under which a node leads straight to the bad one: weakest preconditions. */
#pragma once

#include "portfolio/invariants/flow.h"

/* For each node, a few conjunctions (GPtrArray of GPtrArray of Term) without inputs. In each, the
 * conjuncts that are met first on the way come first. */
GPtrArray *flow_dangers(const Flow *flow);

/* Adds to `claims` formulas that each rule out `danger`: its negation, and stronger ones that are
 * more likely to be inductive. `repeats` holds the guards that keep a run in the node's loops. */
void add_claims_against(const GPtrArray *danger, const GPtrArray *repeats, GPtrArray *claims);
