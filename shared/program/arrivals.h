/* Following a thread backwards. */
#pragma once

#include "shared/program/program.h"

/* By location: the step that every thread there has just taken, or NO_ID. Free it with g_free. */
StepId *only_arrivals(const Program *program);
