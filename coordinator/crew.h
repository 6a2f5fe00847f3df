/* All the workers, and the runs that they work for. It hands each message to its run, keeps the
 * runs' time, and gives up on a worker that is silent or talks nonsense. */
#pragma once

#include "coordinator/run.h"

typedef struct Crew Crew;

Crew *crew_new(Network *network);
void crew_free(Crew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crew, crew_free)

/* Tells each worker where to pin itself. Call it once, when the network has all its workers. */
void crew_place(Crew *crew);

typedef enum { WORKER_FREE, WORKER_BUSY, WORKER_LOST } WorkerState;
WorkerState crew_state(const Crew *crew, uint32_t worker);

/* Adds a free worker to a run. The worker is free again when it has left that. */
void crew_assign(Crew *crew, Run *run, uint32_t worker);

/* Waits for one event, but at most `timeout_s`, and acts on it. Returns NULL, or a run that is
 * over, which the crew then forgets. */
Run *crew_step(Crew *crew, double timeout_s);

/* Whether a signal has come. It interrupts all runs. */
bool crew_is_interrupted(const Crew *crew);

/* Interrupts all runs, as a signal does. */
void crew_interrupt(Crew *crew);
