/* What a worker does by the clock: it ends slices, enforces the memory limit, finds frozen
 * searches, sends triples in batches, and shows the coordinator that it is alive. */
#pragma once

#include "worker/shift.h"

/* Does what is due, and returns the seconds until something may be due again. */
double watch_shift(Shift *shift);
