/* From flat code to a program. */
#pragma once

#include "shared/frontend/c/points_to.h"

/* A sealed program with one small step for each effect. Nothing in it refers to the arguments. */
Program *lower(const Flat *flat, const PointsTo *points_to);
