/* Who made each thread of a deadlock wait: the thread whose move last turned its probe on. This
 * needs no note, so it also works where the pointer to a lock has been simplified away. */
#pragma once

#include "shared/run/schedule.h"

/* From the ThreadName of a blocked thread to that of its blocker, for the first few threads. */
GHashTable *find_blockers(const Program *program, const Schedule *schedule);
