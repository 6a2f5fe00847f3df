/* Syntactic independence of steps of two different threads.
 *
 * Two steps are independent if neither writes a shared variable that the other reads or writes.
 * Then neither enables or disables the other, and both orders lead to the same state, up to the
 * choice of fresh numbers and of slots for new threads. Control adds two rules: a step into or out
 * of a LOCATION_ATOMIC depends on everything, and a join on every join and every step by which a
 * thread finishes. A probe counts as a step that only reads. */
#pragma once

#include "portfolio/reduction/thread_set.h"
#include "shared/program/program.h"

typedef struct Independence Independence;

/* The program is sealed, and outlives the result. */
Independence *independence_new(const Program *program);
void independence_free(Independence *independence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Independence, independence_free)

bool steps_are_independent(const Independence *independence, StepId first, StepId second);

/* Those of `threads` all of whose next steps, enabled or not, are independent of `step`, which
 * another thread takes. Their probes are not looked at. */
ThreadSet threads_independent_of(const Independence *independence, const LocationId *locations,
                                 ThreadSet threads, StepId step);

/* Parts of steps_are_independent, for searches that know more about joins. */
bool steps_share_data(const Independence *independence, StepId first, StepId second);
bool step_touches_atomic_location(const Program *program, const Step *step);
