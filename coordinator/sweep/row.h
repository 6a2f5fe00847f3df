/* From a finished job to its row in the journal. */
#pragma once

#include "coordinator/run.h"
#include "coordinator/sweep/plan.h"

/* Also stores a counterexample below `folder`. `run` is over, or NULL for a task that could not be
 * read. Sets `status`. */
bool row_write(Journal *journal, const char *folder, const Job *job, const Run *run,
               RowStatus *status, GError **error);
