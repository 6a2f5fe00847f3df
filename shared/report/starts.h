/* The arbitrary values that a run starts with, as far as it reads them. */
#pragma once

#include "shared/run/schedule.h"

/* A line such as "Not initialised: x = 7, ready = true", or nothing. */
void starts_append(GString *text, const Program *program, const Schedule *schedule);
