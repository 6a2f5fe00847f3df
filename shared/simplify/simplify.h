/* Turns what a front end wrote, one small step for each operation, into what engines want to read. */
#pragma once

#include "shared/program/program.h"

/* Takes a sealed program and returns a sealed one, with other numbers, that has a bad state of a
 * kind exactly if the first has. Every atomic section without a loop, create or join becomes
 * single steps, so that a thread which would wait inside it waits before it. */
Program *program_simplify(Program *program);

/* A weaker copy for proofs, in which variables, locations and steps keep their numbers: `defined`
 * is true throughout, and assignments that no guard, probe, create or join depends on are gone.
 * It has every run of the original. A variable's range is widened unless it still holds. */
Program *program_relax(const Program *program);
