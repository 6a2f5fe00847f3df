/* The analysis by cells, for threads that work on a structure which was built before they started.
 * It knows each cell by its address, so it sees that two lists share no node. See survey.h. */
#pragma once

#include "shared/program/program.h"

/* Whether the first thread stores into an array in a loop, and starts threads. */
bool cells_may_apply(const Program *program);

/* NULL if no failure and no race can happen; else a step or probe that stood in the way, or at
 * which the work (see facts_work) ran out. */
const Step *cells_open_step(const Program *program, uint64_t work);
