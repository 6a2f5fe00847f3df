/* Quick evaluation of formulas in concrete states, for samples. */
#pragma once

#include "portfolio/refine/predicates/predicates.h"

typedef struct Valuer Valuer;

/* A value for every variable, in one block for g_free. Values are clamped to their variables'
 * ranges, and are 0 before that unless they were assigned. */
typedef struct Valuation Valuation;

Valuer *valuer_new(const Program *program);
void valuer_free(Valuer *valuer);

/* A copy of `from`, which may be NULL, after the updates. */
Valuation *valuer_update(Valuer *valuer, const Valuation *from, uint32_t count,
                         const Update *updates);

/* False too if the formula is beyond it: numbers overflow, or the term is very deep. */
bool valuer_holds(Valuer *valuer, const Valuation *valuation, Term formula);
