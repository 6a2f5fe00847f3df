/* Linear reasoning about products of variables, on which Z3's own search is slow and erratic.
 *
 * Each product becomes an unknown of its own. Lemmas tie the unknowns together: a comparison that
 * mentions one factor is multiplied by the other, so `i == n` gives `i * c == n * c`. */
#pragma once

#include "shared/term/term.h"

/* Replaces each of `formulas` by a linear one and appends lemmas, so that a model of the old list
 * extends to a model of the new. False, with nothing changed, if there is no product.
 * `with_bits` makes a TERM_BIT_AND count as one. */
bool products_linearise(GPtrArray *formulas, bool with_bits);

/* The factor that most products and TERM_BIT_AND in the formulas have; NULL if there is none. */
Term products_common_factor(const GPtrArray *formulas);
