/* From a pair of visits that a union does not cover to a ranking function that does. */
#pragma once

#include "portfolio/termination/watch.h"
#include "shared/run/schedule.h"

/* `run` is a counterexample to `watched`, the watch's program. The result, if it is not NULL, is
 * not negative where the run saves, and less where it ends. `hints` (Term) are tried first. */
Term uncovered_rank(const Watch *watch, const Program *watched, const Schedule *run,
                    const GPtrArray *hints);
