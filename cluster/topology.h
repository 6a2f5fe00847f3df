/* The processors that this process may use, as Slurm, control groups and taskset have left them.
 * They are discovered on first use, and a forked child inherits what is known. */
#pragma once

#include "shared/system/json.h"

/* At least 1. */
unsigned topology_core_count(void);

/* Splits the processors into `count` shares, spread evenly over packages and NUMA nodes, and binds
 * this process and its memory to one. Shares with near numbers lie close together. Returns an
 * object with `numa_node` and `cpus`. */
json_t *topology_pin(unsigned index, unsigned count);

/* The same object, without binding anything. */
json_t *topology_plan(unsigned index, unsigned count);
