/* The range of each variable at each location, in the runs that respect `defined`. */
#pragma once

#include "shared/program/program.h"
#include "shared/simplify/valuation.h"

typedef struct Ranges Ranges;

/* Unless `trusts_variables`, a variable's own range bounds only inputs and arbitrary starts. The
 * program is sealed; its terms may be replaced while the result is in use. */
Ranges *ranges_new(const Program *program, bool trusts_variables);
void ranges_free(Ranges *ranges);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranges, ranges_free)

/* What holds while a thread stands there, until the next call; NULL if none ever does. */
Valuation *ranges_at(Ranges *ranges, LocationId at);

/* Covers what the variable is assigned, and its start if that is read. May be empty. */
Interval ranges_overall(const Ranges *ranges, VariableId variable);

/* False only for a variable that is always assigned before it is read. */
bool ranges_need_start(const Ranges *ranges, VariableId variable);
