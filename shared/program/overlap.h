/* Which threads can exist at the same time, by the order of creates and joins alone. A join counts
 * if its id is a constant that only one thread in a run can have. */
#pragma once

#include "shared/program/program.h"

typedef struct Overlap Overlap;

/* The program is sealed, and outlives the result. */
Overlap *overlap_new(const Program *program);
void overlap_free(Overlap *overlap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overlap, overlap_free)

/* False only if no run has two different threads at these locations at once. */
bool overlap_is_possible(const Overlap *overlap, LocationId first, LocationId second);

/* The STEP_CREATE, taken at most once in a run, whose thread alone the join can take; or NO_ID. */
StepId overlap_joined(const Overlap *overlap, const Step *join);

/* True only if a thread at this location is the first thread, and all others have been joined. */
bool overlap_is_alone(const Overlap *overlap, LocationId location);

/* Whether every question above has the same answer for both locations. */
bool overlap_is_alike(const Overlap *overlap, LocationId first, LocationId second);
