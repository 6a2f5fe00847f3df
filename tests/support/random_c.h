/* Random sequential C without undefined or unspecified behaviour. */
#pragma once

#include <glib.h>

/* The text of a program that computes a hash. Compiled with -DEXPECTED=N it calls reach_error if
 * the hash is N; compiled without, it prints the hash. */
char *random_c_program(guint32 seed);
