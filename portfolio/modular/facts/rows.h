/* A small system of bounds on forms, from which atoms are eliminated one by one (Fourier-Motzkin,
 * with rounding to integers). A row that does not fit is dropped, which only weakens the system. */
#pragma once

#include "portfolio/modular/facts/facts.h"

enum { MAX_ROWS = 48, MAX_ATOMS = 32 };

typedef uint32_t AtomSet;

/* Bounds on a sum of several atoms; the first coefficient is positive, and they are coprime. */
typedef struct {
    Interval range;
    AtomSet atoms;
    int64_t coefficients[MAX_ATOMS]; /* of `atoms` only */
} Row;

typedef struct {
    Term atoms[MAX_ATOMS];
    Interval bounds[MAX_ATOMS];
    uint32_t atom_count;
    Row items[MAX_ROWS];
    uint32_t count;
    bool is_contradictory;
} Rows;

static inline void rows_clear(Rows *rows) {
    rows->atom_count = 0;
    rows->count = 0;
    rows->is_contradictory = false;
}

void rows_add(Rows *rows, Term term, Interval range);

/* Adds the bounds that `facts` give an atom, and the rows that define it if it is a quotient or a
 * remainder by a constant. */
void rows_describe(Rows *rows, const Facts *facts, Term atom);

/* Afterwards no row mentions these atoms, and their bounds mean nothing. */
void rows_eliminate(Rows *rows, AtomSet doomed);

/* Appends to `facts` (of Fact) the rows, and the bounds of the atoms that are not `doomed`. */
void rows_export(const Rows *rows, AtomSet doomed, GArray *facts);

/* Bounds on a sum that ties a TERM_DIV to its dividend; they may say nothing. */
Fact quotient_fact(const Facts *facts, Term quotient);

/* Adds what bounds on the factors of a TERM_PRODUCT say of it; see products.c. */
void rows_relate_product(Rows *rows, const Facts *facts, Term product);
