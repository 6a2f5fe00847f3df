/* Which arrays are only ever indexed by the names of objects. */
#pragma once

#include "shared/program/liveness.h"

/* By variable: whether it is a shared array whose first index is always a fresh number or a
 * constant below FIRST_FRESH, and that is never copied or compared whole. Its cell at a fresh
 * number that nothing else holds will never be read. The caller frees the result. */
bool *find_keyed_arrays(const Program *program, const Liveness *liveness);
