/* Where the thread that a join takes must stand. */
#pragma once

#include "shared/program/overlap.h"

/* By location: the only finished location from which its join can take a thread, or NO_ID. */
LocationId *find_awaited(const Program *program, const Overlap *overlap);
