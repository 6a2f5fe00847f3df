/* Candidates for the rules, read off a tail's own text. None has an input. */
#pragma once

#include "portfolio/ranking/tail.h"

/* Appends the distances to the bounds that the tail's guards and the variables' ranges set. */
void guess_distances(const Inquiry *inquiry, const Tail *tail, GPtrArray *functions);

/* Appends the least and the greatest of pairs of the first few `distances`. */
void guess_extremes(const GPtrArray *distances, GPtrArray *functions);

/* Appends the conditions that the tail tests, and the signs of the quantities that it reads. */
void guess_conditions(const Tail *tail, GPtrArray *formulas);

/* Appends the integer variables and array cells on which the guards depend, at once or later. */
void guess_quantities(const Tail *tail, GPtrArray *quantities);

/* Whether the term is a comparison or a Boolean variable. */
static inline bool term_is_test(Term term) {
    return term->kind == TERM_IS_ZERO || term->kind == TERM_AT_MOST_ZERO ||
           (term->kind == TERM_VARIABLE && term->sort == SORT_BOOLEAN);
}
