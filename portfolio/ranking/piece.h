/* Links as unions of polyhedra, for linear programming.
 *
 * The pieces are a guide only: whatever is found with them is checked against the links. */
#pragma once

#include "portfolio/ranking/tail.h"

/* All terms are sums, whose other parts (products, quotients, cells) count as unknown numbers. */
typedef struct {
    uint32_t from, to;
    GPtrArray *rows;  /* Term: each is at most 0 */
    GPtrArray *after; /* Term: the new value of each quantity */
} Piece;

/* The pieces (Piece) of all links; NULL if there are too many, or the solver cannot list them. */
GArray *pieces_of_tail(Inquiry *inquiry, const Tail *tail, const GPtrArray *quantities);
