/* What a step does to a term of its routine. */
#pragma once

#include "shared/program/program.h"

/* The value that `term` has after the step's assignments, over the state before them. */
Term step_after(const Step *step, Term term);
