/* A small system of bounds on forms, from which atoms are eliminated one by one (Fourier-Motzkin,
 * with rounding to integers). A row that does not fit is dropped, which only weakens the system. */
#pragma once

#include "portfolio/modular/facts/facts.h"

enum { MAX_ROWS = 96 };

typedef struct {
    Fact items[MAX_ROWS];
    uint32_t count;
    bool is_contradictory;
} Rows;

static inline void rows_clear(Rows *rows) {
    rows->count = 0;
    rows->is_contradictory = false;
}

void rows_add(Rows *rows, Term term, Interval range);

/* Adds the bounds that `facts` give an atom, and the rows that define it if it is a quotient or a
 * remainder by a constant. */
void rows_describe(Rows *rows, const Facts *facts, Term atom);

void rows_eliminate(Rows *rows, Term atom);

/* The atom whose elimination loses and costs least, or NULL. Only those are considered that mention
 * `doomed`, unless it is NULL, and that are not `spared`. */
Term rows_choose(const Rows *rows, Term doomed, Term spared);
