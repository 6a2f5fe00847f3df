/* The linear equalities that hold at every point seen so far. */
#pragma once

#include "portfolio/invariants/formula.h"

typedef struct AffineHull AffineHull;

/* If `width` is not 0, a point also meets an equality that it misses by a multiple of 2^width. */
AffineHull *affine_hull_new(size_t dimension, unsigned width);
void affine_hull_free(AffineHull *hull);

/* Whether the point made the hull larger. */
bool affine_hull_add(AffineHull *hull, const Number *point);

bool affine_hull_is_empty(const AffineHull *hull);

/* Whether earlier coordinates determine this one, in a hull that is not empty. */
bool affine_hull_determines(const AffineHull *hull, size_t coordinate);

/* For such a coordinate: a sum of it and undetermined earlier ones that is 0 at every point. */
Term affine_hull_equation(const AffineHull *hull, size_t coordinate, const Term *coordinates);
