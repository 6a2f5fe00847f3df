/* Persistent sets: threads whose next steps and probes commute with all that the other threads can
 * do for as long as these stand still.
 *
 * It is enough to take the steps of such a set, provided that one of its threads can move and is
 * not blocked: a run to a bad state either holds one of those steps, which can then be swapped to
 * the front, or still leads to a bad state after any of them. The search must see to it that no
 * thread is put off for ever. */
#pragma once

#include "portfolio/explore/future.h"
#include "portfolio/explore/world.h"

typedef struct Persistence Persistence;

Persistence *persistence_new(World *world);
void persistence_free(Persistence *self);

/* Whether any thread can still come to a probe. If not, no bad state lies ahead. */
bool persistence_expects_checks(Persistence *self);

/* Marks the threads of a small persistent set that grows from one of `seeds`. Returns false if it
 * found none that leaves out any of `movers`. All three are by thread. */
bool persistence_choose(Persistence *self, const bool *movers, const bool *seeds, bool *chosen);

/* Whether the thread's next steps and probes commute with all that any other could ever do. */
bool persistence_is_private(Persistence *self, uint32_t thread);

/* By variable: whether such steps may read it. */
const bool *persistence_private_variables(const Persistence *self);

/* For a thread that takes several steps in a row: whether it is a persistent set by itself.
 * `last` is the step that it took since the previous call, or NULL if more has changed. */
bool persistence_is_alone(Persistence *self, uint32_t thread, const Step *last);
