/* The variables whose starting values nothing can read. */
#pragma once

#include "shared/program/program.h"

/* By variable: whether the first thread assigns it before it reads it, branches or creates. */
bool *find_preset(const Program *program);
