/* Small random concurrent programs, which the oracle can decide. */
#pragma once

#include "shared/program/program.h"

/* No generated program has more states than this. */
enum { GENERATED_STATES = 3000 };

/* A sealed program that depends on the seed alone. About half are safe. Most others have a single
 * error, which few of their states show; a few reach something that is not modelled. */
Program *generate_program(uint32_t seed);
