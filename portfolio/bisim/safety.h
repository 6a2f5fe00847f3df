/* Restates safety as a question about the graph that the engines for infinite runs build. */
#pragma once

#include "shared/program/program.h"

/* A weaker copy in which each STEP_FAIL is a move, with the same number, after which something is
 * not modelled: so the copy's graph reaches NODE_DOUBT if the program can fail. NULL, with `reason`
 * set, if a race or a deadlock is possible, as the graph does not show those. */
Program *failures_as_doubts(const Program *program, const char **reason);
