/* A fingerprint that ties a certificate to its program. */
#pragma once

#include "shared/program/program.h"

/* SHA-256 in hexadecimal, which the caller frees. It covers all that a verdict depends on, and
 * leaves out what is there for people: positions, names, messages and notes. */
char *program_digest(const Program *program);
