/* The files that are built and installed with facet, such as its MPI module. */
#pragma once

/* The path, which the caller frees: beside the running program, else in ../lib/facet from there,
 * else in the folder where it was built. */
char *companion_path(const char *name);
