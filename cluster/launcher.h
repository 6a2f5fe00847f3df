/* What mpirun or srun has told this process. No call needs MPI. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool launcher_is_present(void);

/* 0 without a launcher. */
unsigned launcher_rank(void);

/* The name of this machine. */
const char *launcher_host(void);

/* The memory that Slurm has granted the job on this machine, or UINT64_MAX. Not every cluster
 * enforces it through control groups. */
uint64_t launcher_memory_bytes(void);
