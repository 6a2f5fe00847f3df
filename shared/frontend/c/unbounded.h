/* For termination and LTL, signed integers have no bounds. */
#pragma once

#include "shared/program/program.h"

/* Takes the bounds off each signed variable of the sealed program that is as wide as an int. An
 * input keeps them if a run draws it at most once: such a value has had no way to grow. */
void lift_signed_bounds(Program *program);
