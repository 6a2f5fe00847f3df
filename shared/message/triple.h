/* What searches learn from one another. */
#pragma once

#include "shared/program/program.h"

/* {before} `thread` takes `step` {after}. Locals in the two formulas carry their owners. */
typedef struct {
    Term before;
    ThreadName thread;
    StepId step;
    Term after;
} Triple;
