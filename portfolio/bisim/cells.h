/* Turns small arrays, such as the slots of a ring, into one variable for each cell. */
#pragma once

#include "portfolio/ranking/fair_system.h"
#include "shared/program/program.h"

/* The same links, where each array of one dimension that is read only at a few places is gone. What
 * their lists of changes need goes into `storage`, which frees with g_free. */
GArray *links_with_cells(const Program *program, const GArray *links, GPtrArray *storage);
