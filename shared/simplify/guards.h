/* Rules that shorten the guard and `defined` of one step. */
#pragma once

#include "shared/program/program.h"
#include "shared/simplify/valuation.h"

/* The guard without alternatives that imply another in their clause, as `t >= 0` implies
 * `s + t >= INT_MIN`. It resets the valuation. */
Term guard_without_redundancy(Term guard, Valuation *valuation);

/* `defined` without the conjuncts that plainly follow from the guard. */
Term defined_given(Term defined, Term guard);

/* Fixes each input that only the guard reads, if some value makes all that is said of it true. The
 * valuation, which has assumed the guard, suggests the values. */
void settle_inputs(const Program *program, Step *step, Valuation *valuation);
