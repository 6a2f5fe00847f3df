#include "shared/solver/quick/simplex.h"

#include <glib.h>
#include <string.h>

static Number plus(Simplex *simplex, Number left, Number right) {
    Number sum = 0;
    bool fits = number_add(left, right, &sum);
    simplex->has_failed |= !fits;
    return fits ? sum : 1;
}

static Number times(Simplex *simplex, Number left, Number right) {
    if (left == (int64_t)left && right == (int64_t)right) {
        return (Number)(int64_t)left * (int64_t)right;
    }
    Number product = 0;
    bool fits = number_multiply(left, right, &product);
    simplex->has_failed |= !fits;
    return fits ? product : 1;
}

void simplex_reset(Simplex *simplex) {
    simplex->has_failed = false;
    simplex->work = simplex->column_count = simplex->row_count = simplex->change_count = 0;
}

Unknown simplex_add_column(Simplex *simplex, Number value, Number low, Number high) {
    if (simplex->column_count == MAX_COLUMNS) {
        simplex->has_failed = true;
        return 0;
    }
    Unknown unknown = (Unknown)simplex_size(simplex);
    unsigned column = simplex->column_count++;
    simplex->unknowns[unknown] =
        (UnknownState){.low.value = low, .high.value = high, .place = column};
    simplex->columns[column] = unknown;
    simplex->values[column] = CLAMP(value, low, high);
    for (unsigned i = 0; i < simplex->row_count; i++) {
        simplex->rows[i].coefficients[column] = 0;
    }
    return unknown;
}

/* Cancels the row's common factor, and computes its numerator. */
static void settle_row(Simplex *simplex, SimplexRow *row) {
    Number common = row->denominator;
    for (unsigned i = 0; common != 1 && i < simplex->column_count; i++) {
        common = row->coefficients[i] == 0 ? common : number_gcd(row->coefficients[i], common);
    }
    row->denominator = common == 1 ? row->denominator : row->denominator / common;
    row->numerator = 0;
    for (unsigned i = 0; i < simplex->column_count; i++) {
        if (row->coefficients[i] != 0) {
            row->coefficients[i] =
                common == 1 ? row->coefficients[i] : row->coefficients[i] / common;
            row->numerator = plus(simplex, row->numerator,
                                  times(simplex, row->coefficients[i], simplex->values[i]));
        }
    }
    simplex->work += simplex->column_count / 4;
}

/* Adds `factor` times the variable of `source` to the right side of `row`. */
static void add_multiple(Simplex *simplex, SimplexRow *row, Number factor,
                         const SimplexRow *source) {
    for (unsigned i = 0; source->denominator != 1 && i < simplex->column_count; i++) {
        row->coefficients[i] = times(simplex, row->coefficients[i], source->denominator);
    }
    row->denominator = times(simplex, row->denominator, source->denominator);
    for (unsigned i = 0; i < simplex->column_count; i++) {
        if (source->coefficients[i] != 0) {
            row->coefficients[i] = plus(simplex, row->coefficients[i],
                                        times(simplex, factor, source->coefficients[i]));
        }
    }
}

Unknown simplex_add_row(Simplex *simplex, unsigned count, const Number *factors,
                        const Unknown *summands, Number low, Number high) {
    if (simplex->row_count == MAX_ROWS || simplex->has_failed) {
        simplex->has_failed = true;
        return 0;
    }
    SimplexRow *row = &simplex->rows[simplex->row_count];
    row->unknown = (Unknown)simplex_size(simplex);
    row->denominator = 1;
    memset(row->coefficients, 0, simplex->column_count * sizeof(Number));
    for (unsigned i = 0; i < count; i++) {
        const UnknownState *summand = &simplex->unknowns[summands[i]];
        Number factor = times(simplex, factors[i], row->denominator);
        if (summand->is_row) {
            add_multiple(simplex, row, factor, &simplex->rows[summand->place]);
        } else {
            row->coefficients[summand->place] =
                plus(simplex, row->coefficients[summand->place], factor);
        }
    }
    settle_row(simplex, row);
    simplex->unknowns[row->unknown] = (UnknownState){
        .low.value = low, .high.value = high, .is_row = true, .place = simplex->row_count++};
    return row->unknown;
}

static void move_column(Simplex *simplex, unsigned column, Number value) {
    Number change = plus(simplex, value, -simplex->values[column]);
    simplex->values[column] = value;
    for (unsigned i = 0; change != 0 && i < simplex->row_count; i++) {
        SimplexRow *row = &simplex->rows[i];
        row->numerator =
            plus(simplex, row->numerator, times(simplex, row->coefficients[column], change));
    }
}

static void change_bound(Simplex *simplex, Bound *bound, Number value, const Reasons *reasons) {
    if (simplex->change_count == MAX_BOUND_CHANGES) {
        simplex->has_failed = true;
        return;
    }
    simplex->changes[simplex->change_count++] = (BoundChange){bound, *bound};
    *bound = (Bound){value, *reasons};
}

bool simplex_bound(Simplex *simplex, Unknown unknown, Number low, Number high,
                   const Reasons *reasons, Reasons *conflict) {
    UnknownState *state = &simplex->unknowns[unknown];
    if (low > state->high.value || high < state->low.value) {
        *conflict = low > state->high.value ? state->high.reasons : state->low.reasons;
        reasons_unite(conflict, reasons);
        return false;
    }
    if (low > state->low.value) {
        change_bound(simplex, &state->low, low, reasons);
    }
    if (high < state->high.value) {
        change_bound(simplex, &state->high, high, reasons);
    }
    if (!state->is_row) {
        move_column(simplex, state->place, CLAMP(simplex->values[state->place], low, high));
    }
    return true;
}

void simplex_backtrack(Simplex *simplex, unsigned change_count) {
    while (simplex->change_count > change_count) {
        const BoundChange *change = &simplex->changes[--simplex->change_count];
        *change->bound = change->before;
    }
}

/* 1 if the row must grow to meet its bounds, -1 if it must shrink, else 0. */
static int need_of(Simplex *simplex, const SimplexRow *row) {
    const UnknownState *state = &simplex->unknowns[row->unknown];
    if (state->low.value != NUMBER_MIN &&
        row->numerator < times(simplex, state->low.value, row->denominator)) {
        return 1;
    }
    return -(state->high.value != NUMBER_MAX &&
             row->numerator > times(simplex, state->high.value, row->denominator));
}

/* Choosing rows and columns by one fixed ranking rules out cycles (Bland's rule). */
static unsigned rank_of(const Simplex *simplex, Unknown unknown) {
    return (unsigned)unknown + (simplex->unknowns[unknown].is_reluctant ? INT16_MAX : 0);
}

static SimplexRow *broken_row(Simplex *simplex) {
    SimplexRow *first = NULL;
    for (unsigned i = 0; i < simplex->row_count; i++) {
        SimplexRow *row = &simplex->rows[i];
        if ((first == NULL || rank_of(simplex, row->unknown) < rank_of(simplex, first->unknown)) &&
            need_of(simplex, row) != 0) {
            first = row;
        }
    }
    simplex->work += 1 + simplex->row_count / 2;
    return first;
}

/* A column that can move the row the way it needs to go, or NO_UNKNOWN. The bounds of those that
 * cannot join `conflict`. */
static Unknown movable_column(const Simplex *simplex, const SimplexRow *row, int need,
                              Reasons *conflict) {
    Unknown first = NO_UNKNOWN;
    for (unsigned i = 0; i < simplex->column_count; i++) {
        if (row->coefficients[i] == 0) {
            continue;
        }
        Unknown unknown = simplex->columns[i];
        const UnknownState *state = &simplex->unknowns[unknown];
        const Bound *bound = (row->coefficients[i] > 0) == (need > 0) ? &state->high : &state->low;
        if (simplex->values[i] == bound->value && bound->value != NUMBER_MAX) {
            reasons_unite(conflict, &bound->reasons);
        } else if (first == NO_UNKNOWN || rank_of(simplex, unknown) < rank_of(simplex, first)) {
            first = unknown;
        }
    }
    return first;
}

/* Makes the row's variable a column with this value, in exchange for `entering`. */
static void pivot(Simplex *simplex, SimplexRow *row, Unknown entering, Number value) {
    UnknownState *new_row = &simplex->unknowns[entering];
    UnknownState *new_column = &simplex->unknowns[row->unknown];
    unsigned column = new_row->place;
    Number coefficient = row->coefficients[column];
    row->coefficients[column] = -row->denominator;
    row->denominator = coefficient > 0 ? coefficient : -coefficient;
    for (unsigned i = 0; coefficient > 0 && i < simplex->column_count; i++) {
        row->coefficients[i] = -row->coefficients[i];
    }
    new_row->place = new_column->place;
    new_row->is_row = true;
    new_column->place = column;
    new_column->is_row = false;
    simplex->columns[column] = row->unknown;
    simplex->values[column] = value;
    row->unknown = entering;
    settle_row(simplex, row);
    for (SimplexRow *other = simplex->rows; other < simplex->rows + simplex->row_count; other++) {
        Number factor = other->coefficients[column];
        if (other != row && factor != 0) {
            other->coefficients[column] = 0;
            add_multiple(simplex, other, factor, row);
            settle_row(simplex, other);
        }
    }
}

bool simplex_solve(Simplex *simplex, Reasons *conflict) {
    while (!(simplex->has_failed |= simplex->work > WORK_LIMIT)) {
        SimplexRow *row = broken_row(simplex);
        if (row == NULL) {
            return !simplex->has_failed;
        }
        int need = need_of(simplex, row);
        const UnknownState *state = &simplex->unknowns[row->unknown];
        const Bound *missed = need > 0 ? &state->low : &state->high;
        *conflict = missed->reasons;
        Unknown entering = movable_column(simplex, row, need, conflict);
        if (entering == NO_UNKNOWN) {
            return false;
        }
        pivot(simplex, row, entering, missed->value);
    }
    return false;
}

Number simplex_floor(const Simplex *simplex, Unknown unknown) {
    const UnknownState *state = &simplex->unknowns[unknown];
    if (!state->is_row) {
        return simplex->values[state->place];
    }
    const SimplexRow *row = &simplex->rows[state->place];
    return row->denominator == 1 ? row->numerator : number_div(row->numerator, row->denominator);
}

bool simplex_is_integral(const Simplex *simplex, Unknown unknown) {
    const UnknownState *state = &simplex->unknowns[unknown];
    const SimplexRow *row = &simplex->rows[state->is_row ? state->place : 0];
    return !state->is_row || row->denominator == 1 || row->numerator % row->denominator == 0;
}

/* Moving the columns that are not fixed changes the numerator by multiples of their coefficients'
 * common divisor, so it can become a multiple of the denominator only if `step` divides it now. */
bool simplex_is_indivisible(Simplex *simplex, Unknown unknown, Reasons *conflict) {
    const SimplexRow *row = &simplex->rows[simplex->unknowns[unknown].place];
    Number step = row->denominator;
    *conflict = (Reasons){0};
    for (unsigned i = 0; step != 1 && i < simplex->column_count; i++) {
        const UnknownState *state = &simplex->unknowns[simplex->columns[i]];
        if (row->coefficients[i] != 0 && state->low.value == state->high.value) {
            reasons_unite(conflict, &state->low.reasons);
            reasons_unite(conflict, &state->high.reasons);
        } else if (row->coefficients[i] != 0) {
            step = number_gcd(row->coefficients[i], step);
        }
    }
    simplex->work += simplex->column_count / 4;
    return row->numerator % step != 0;
}

Unknown simplex_fractional_part(Simplex *simplex, Unknown unknown) {
    const SimplexRow *row = &simplex->rows[simplex->unknowns[unknown].place];
    Number factors[MAX_COLUMNS + 1] = {1};
    Unknown summands[MAX_COLUMNS + 1] = {unknown};
    unsigned count = 1;
    for (unsigned i = 0; i < simplex->column_count; i++) {
        const UnknownState *state = &simplex->unknowns[simplex->columns[i]];
        factors[count] = -(row->coefficients[i] / row->denominator);
        summands[count] = simplex->columns[i];
        count += factors[count] != 0 && state->low.value != state->high.value;
    }
    return count == 1 ? unknown
                      : simplex_add_row(simplex, count, factors, summands, NUMBER_MIN, NUMBER_MAX);
}
