/* Turns what a front end wrote, one small step for each operation, into what engines want to read.
 * docs/simplification.md says how. */
#pragma once

#include "shared/program/program.h"

/* Consumes a sealed program and returns a sealed one, with other numbers, that has a bad state of a
 * kind exactly if the first has. Every atomic section without a loop, create or join becomes
 * single steps, so that a thread which would wait inside it waits before it.
 *
 * For PROPERTIES_LIVENESS the result also has the same infinite runs under each
 * kind of fairness, up to steps that change no observed variable. */
Program *program_simplify(Program *program);

/* False only if the program plainly has no bad state. */
bool program_can_fail(const Program *program);

/* A weaker copy for proofs, in which variables, locations and steps keep their numbers: `defined`
 * is true throughout, and assignments that no guard, probe, create or join depends on are gone.
 * It has every run of the original. A variable's range is widened unless it still holds. */
Program *program_relax(const Program *program);

/* The same, but each STEP_MOVE also loses the conjuncts of its guard (see term_conjunct) whose bits
 * are set in `ignored`, which is by step and may be NULL. */
Program *program_relax_guards(const Program *program, const uint64_t *ignored);
