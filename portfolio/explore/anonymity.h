/* Makes equal workers symmetric, though each has an id of its own.
 *
 * Threads that start alike and are joined in one unbroken row of joins all get the first one's id.
 * That only adds runs. It loses no deadlock either: the row still ends only once all have finished.
 */
#pragma once

#include "shared/program/program.h"

/* Changes a sealed program in place. It stays sealed, and its numbers stay. */
void program_share_ids(Program *program);
