/* Where a range that keeps growing is likely to stop: at the constants that its variable is
 * compared with, and at the bounds of what it is assigned. */
#pragma once

#include "shared/program/program.h"
#include "shared/term/interval.h"

typedef struct Landmarks Landmarks;

Landmarks *landmarks_new(const Program *program);
void landmarks_free(Landmarks *landmarks);

/* `grown`, with each end that lies beyond `old` moved on to the next landmark, or to no bound. */
Interval landmarks_widen(const Landmarks *landmarks, VariableId variable, Interval old,
                         Interval grown);
