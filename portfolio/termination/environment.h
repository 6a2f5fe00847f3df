/* One thread against all the others, however many they are.
 *
 * The others are replaced by one thread, the environment, which may at any time take any step of
 * theirs with any values for their locals, unless an agreement, locks or the order of creates and
 * joins rule it out. A step that a run can take only finitely often becomes spurious there, so each
 * routine that is shown to end strengthens the environment of the rest. */
#pragma once

#include "portfolio/termination/agreement.h"

/* A program that asks thread-termination for one thread of `routine`. `is_proved` says, by routine,
 * whose threads are known to take finitely many steps each. The original outlives the result. */
Program *environment_program(const Program *program, RoutineId routine, const bool *is_proved,
                             const Agreement *agreement);

/* By step, whether all threads together are then known to take it finitely often. */
bool *environment_rare_steps(const Program *program, const bool *is_proved);

/* Whether that much is enough for the program's property. */
bool environment_suffices(const Program *program, const bool *is_proved);
