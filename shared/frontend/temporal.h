/* Puts a task's question about infinite runs into its program.
 *
 * Atoms are C, so clang compiles them: each as a function that one more thread runs, and that fails
 * if the atom holds. The condition for that failure is the atom's term. The threads are then
 * removed, having made the front end treat all that they read as shared. */
#pragma once

#include "shared/frontend/translate.h"

/* The C to compile after the task's first file, which the caller frees; NULL if there is no atom.
 */
char *temporal_source(const Task *task);

/* Sets Program.temporal, Routine.must_end and ROLE_OBSERVED in what a front end has returned.
 * False, with an INPUT_ERROR, if the task names a thread or has an atom that does not suit the
 * program. */
bool temporal_attach(const Task *task, Program *program, GError **error);
