/* What a step does to the variables of some threads, ghost variables included. */
#pragma once

#include "portfolio/horn/view.h"
#include "portfolio/invariants/effect.h"

/* The effect of a step of the thread in slot `actor`. A thread that it creates gets the first free
 * slot. A join takes some thread that stands at `joined`, whatever its id and results. */
Effect change_by_step(const Viewer *viewer, const View *threads, unsigned actor, const Step *step,
                      LocationId joined);

/* The effect that sets up the shared variables and the first thread. */
Effect change_at_start(const Viewer *viewer);
