#include "portfolio/invariants/affine_hull.h"

/* The equalities are kept in reduced echelon form. Row r has the factors of coordinates 0 to r, and
 * a constant in its last column; it is in use if its own factor is not 0. */
struct AffineHull {
    size_t dimension;
    unsigned width;
    bool is_empty;
    Number *rows;
};

static Number *row_of(const AffineHull *hull, size_t coordinate) {
    return hull->rows + coordinate * (hull->dimension + 1);
}

AffineHull *affine_hull_new(size_t dimension, unsigned width) {
    AffineHull *hull = g_new(AffineHull, 1);
    *hull = (AffineHull){dimension, width, true, g_new0(Number, dimension * (dimension + 1) + 1)};
    return hull;
}

void affine_hull_free(AffineHull *hull) {
    g_free(hull->rows);
    g_free(hull);
}

bool affine_hull_is_empty(const AffineHull *hull) { return hull->is_empty; }

bool affine_hull_determines(const AffineHull *hull, size_t coordinate) {
    return row_of(hull, coordinate)[coordinate] != 0;
}

Term affine_hull_equation(const AffineHull *hull, size_t coordinate, const Term *coordinates) {
    const Number *row = row_of(hull, coordinate);
    return term_sum(row[hull->dimension], coordinate + 1, row, coordinates);
}

/* By how much the point misses an equality. False on overflow. */
static bool find_residue(const AffineHull *hull, size_t coordinate, const Number *point,
                         Number *residue) {
    const Number *row = row_of(hull, coordinate);
    *residue = row[hull->dimension];
    for (size_t i = 0; i <= coordinate; i++) {
        Number summand = 0;
        if (row[i] != 0 && (!number_multiply(row[i], point[i], &summand) ||
                            !number_add(*residue, summand, residue))) {
            return false;
        }
    }
    *residue = hull->width > 0 ? number_wrap(*residue, hull->width, true) : *residue;
    return true;
}

/* Mixes `pivot` into `row` so that their residues cancel. False on overflow. */
static bool cancel(size_t length, Number *row, Number residue, const Number *pivot,
                   Number pivot_residue) {
    Number divisor = 0;
    for (size_t i = 0; i < length; i++) {
        Number other = 0;
        if (!number_multiply(row[i], pivot_residue, &row[i]) ||
            !number_multiply(pivot[i], -residue, &other) || !number_add(row[i], other, &row[i])) {
            return false;
        }
        divisor = number_gcd(divisor, row[i]);
    }
    for (size_t i = 0; divisor > 1 && i < length; i++) {
        row[i] /= divisor;
    }
    return true;
}

static void start_at(AffineHull *hull, const Number *point) {
    for (size_t i = 0; i < hull->dimension; i++) {
        row_of(hull, i)[i] = 1;
        row_of(hull, i)[hull->dimension] = -point[i];
    }
    hull->is_empty = false;
}

bool affine_hull_add(AffineHull *hull, const Number *point) {
    if (hull->is_empty) {
        start_at(hull, point);
        return true;
    }
    size_t pivot = SIZE_MAX; /* the first equality that the point misses */
    Number pivot_residue = 0;
    bool has_overflowed = false;
    for (size_t i = 0; i < hull->dimension; i++) {
        Number residue = 0;
        bool fits = !affine_hull_determines(hull, i) || find_residue(hull, i, point, &residue);
        if (fits && residue != 0 && pivot == SIZE_MAX) {
            pivot = i;
            pivot_residue = residue;
        } else if (!fits || (residue != 0 && !cancel(hull->dimension + 1, row_of(hull, i), residue,
                                                     row_of(hull, pivot), pivot_residue))) {
            row_of(hull, i)[i] = 0;
            has_overflowed = true;
        }
    }
    if (pivot != SIZE_MAX) {
        row_of(hull, pivot)[pivot] = 0;
    }
    return pivot != SIZE_MAX || has_overflowed;
}
