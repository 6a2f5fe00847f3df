/* Whether a union of well-founded relations covers every pair of visits to a node.
 *
 * Each function f gives the relation "f was not negative, and is now less than it was". By Ramsey's
 * theorem, a node whose visits are covered pairwise is visited finitely often. */
#pragma once

#include "portfolio/ranking/tail.h"

enum { MAX_COVERING_FUNCTIONS = 5 };

/* True only if the functions cover the visits to the tail's node 0. */
bool tail_is_covered(Inquiry *inquiry, const Tail *tail, const GPtrArray *functions);
