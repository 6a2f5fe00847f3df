/* The ranges of terms, given those of their variables and some assumptions. A Boolean is 0 or 1,
 * and the range of an array covers all its cells. */
#pragma once

#include "shared/term/interval.h"

typedef struct Valuation Valuation;
typedef Interval (*RangeReader)(VariableId variable, const void *context);

Valuation *valuation_new(RangeReader read, const void *context);
void valuation_free(Valuation *valuation);

/* Forgets all assumptions, and all that it has read. */
void valuation_reset(Valuation *valuation);

/* False if the condition cannot hold. */
bool valuation_assume(Valuation *valuation, Term condition);

/* The same, but returns a condition that is equivalent under what was assumed before. */
Term valuation_impose(Valuation *valuation, Term condition);

/* Assumes that the condition has this value; false if it cannot. */
bool valuation_decide(Valuation *valuation, Term condition, bool value);

/* To retract to a mark forgets what was assumed after it. No reset may lie between the two. */
typedef struct {
    guint change_count;
    bool is_contradictory;
} ValuationMark;
ValuationMark valuation_mark(const Valuation *valuation);
void valuation_retract(Valuation *valuation, ValuationMark mark);

Interval valuation_range(Valuation *valuation, Term term);

/* A term with the same value wherever the ranges and assumptions hold. */
Term valuation_simplify(Valuation *valuation, Term term);
