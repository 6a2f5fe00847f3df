/* Makes a counterexample easier to read. */
#pragma once

#include "shared/run/schedule.h"

/* Drops needless threads and moves, and joins up the turns of each thread, as far as a few
 * hundredths of a second allow. The result replays to a violation of the same property; a schedule
 * that replays to none stays as it is. */
void schedule_shorten(const Program *program, Schedule *schedule);
