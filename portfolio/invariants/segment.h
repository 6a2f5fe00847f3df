/* Words for facts about a range of cells, such as "each cell from front to back holds 5". */
#pragma once

#include "portfolio/invariants/flow.h"

/* All are lists of terms. */
typedef struct {
    GPtrArray *cells;  /* at `any_index`, or a fixed distance from it */
    GPtrArray *ranges; /* formulas that put `any_index` between two ends */
    GPtrArray *ends;
} Segments;

/* Adds the words for the arrays that the flow's loops walk along. `reads` are the cells that it
 * reads or writes, `counters` what its loops change by a constant, and `facts` what it tests or
 * establishes. */
void segments_find(const Flow *flow, Term any_index, const GPtrArray *reads,
                   const GPtrArray *counters, const GPtrArray *facts, Segments *segments);
