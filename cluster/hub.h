/* The real network. Each worker is a child of a hub, which passes frames on: a lone run has one hub
 * with all the workers, and a launched run has one hub with one worker in each rank. */
#pragma once

#include "cluster/network.h"

#define HUB_ERROR g_quark_from_static_string("facet-hub-error")

/* What a worker's process runs. */
typedef void (*WorkerMain)(Link *link);

/* Starts worker 0, or under a launcher the workers of all ranks, and turns the signals that ask us
 * to stop into events. Returns only in the coordinator's rank: the others serve until that closes
 * its hub, and then exit with status 0. NULL, with `error` set, if nothing can start. */
Network *hub_open(WorkerMain worker_main, GError **error);

/* In a lone run, starts workers until there are `count`, or one for each core if that is 0. */
void hub_populate(Network *network, unsigned count);

/* Ends all workers. Call it after all output: if a rank is frozen, it ends the job with `status`.
 */
void hub_close(Network *network, int status);
