/* Linear functions for RULE_DESCENT, by Farkas' lemma. */
#pragma once

#include "portfolio/ranking/tail.h"

/* A function (a Term for each node) that no link seems to increase, and that is a ranking function
 * for some part of a link, or the first phase of one with at most `max_phases`. NULL if none is
 * found. */
GPtrArray *linear_descent(Inquiry *inquiry, const Tail *tail, unsigned max_phases);
