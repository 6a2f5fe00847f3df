/* A small dense simplex with bounds that can be taken back, after Dutertre and de Moura.
 *
 * Each variable is a column or a row. Columns always have integer values within their bounds; a row
 * is a combination of the columns. All arithmetic is exact. When a number or a table overflows,
 * `has_failed` is set, and no later answer means anything. */
#pragma once

#include "shared/solver/quick/reasons.h"
#include "shared/term/number.h"

enum { MAX_COLUMNS = 160, MAX_ROWS = 256, MAX_BOUND_CHANGES = 2048 };

/* For one question; about a millisecond. */
enum { WORK_LIMIT = 100000 };

typedef int16_t Unknown; /* a variable of the simplex */
enum { NO_UNKNOWN = -1 };

typedef struct {
    Number value; /* NUMBER_MIN or NUMBER_MAX for none */
    Reasons reasons;
} Bound;

typedef struct {
    Bound low, high;
    bool is_row;
    bool is_reluctant; /* stays a column, and so an integer, as long as another can move */
    unsigned place;    /* its row or column */
} UnknownState;

/* denominator * unknown = the sum of coefficients[i] * column i = numerator */
typedef struct {
    Unknown unknown;
    Number denominator, numerator;
    Number coefficients[MAX_COLUMNS];
} SimplexRow;

typedef struct {
    Bound *bound;
    Bound before;
} BoundChange;

typedef struct {
    bool has_failed;
    uint64_t work;
    unsigned column_count, row_count, change_count;
    Unknown columns[MAX_COLUMNS];
    Number values[MAX_COLUMNS];
    UnknownState unknowns[MAX_COLUMNS + MAX_ROWS];
    BoundChange changes[MAX_BOUND_CHANGES];
    SimplexRow rows[MAX_ROWS];
} Simplex;

static inline unsigned simplex_size(const Simplex *simplex) {
    return simplex->column_count + simplex->row_count;
}

void simplex_reset(Simplex *simplex);

/* New variables, with bounds that are never taken back. They are numbered from 0. */
Unknown simplex_add_column(Simplex *simplex, Number value, Number low, Number high);
Unknown simplex_add_row(Simplex *simplex, unsigned count, const Number *factors,
                        const Unknown *summands, Number low, Number high);

/* Tightens a variable's bounds. False, with `conflict` set, if they would cross. */
bool simplex_bound(Simplex *simplex, Unknown unknown, Number low, Number high,
                   const Reasons *reasons, Reasons *conflict);

/* Takes back bounds until `change_count` is as given. */
void simplex_backtrack(Simplex *simplex, unsigned change_count);

/* Finds rational values within all bounds. False, with `conflict` set, if there are none; false too
 * if it fails, as it does once `work` passes the limit. */
bool simplex_solve(Simplex *simplex, Reasons *conflict);

/* The variable's value, rounded down. */
Number simplex_floor(const Simplex *simplex, Unknown unknown);

bool simplex_is_integral(const Simplex *simplex, Unknown unknown);

/* Whether a row that is not integral cannot be, by divisibility alone; if so, sets `conflict`. */
bool simplex_is_indivisible(Simplex *simplex, Unknown unknown, Reasons *conflict);

/* For a row that is not integral: a variable that is not either, and better to split on. It is the
 * row less the whole multiples of columns in it, so moving those columns cannot dodge the split. */
Unknown simplex_fractional_part(Simplex *simplex, Unknown unknown);
