/* What mpirun or srun has told this process. No call needs MPI. */
#pragma once

#include <stdbool.h>

bool launcher_is_present(void);

/* 0 without a launcher. */
unsigned launcher_rank(void);

/* The name of this machine. */
const char *launcher_host(void);
