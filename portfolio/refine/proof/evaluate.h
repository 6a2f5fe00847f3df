/* Quick evaluation of formulas in concrete states, for samples. */
#pragma once

#include "portfolio/refine/predicates/predicates.h"

typedef struct Evaluator Evaluator;

/* A value for every variable, in one block for g_free. Values are clamped to their variables'
 * ranges, and are 0 before that unless they were assigned. */
typedef struct Valuation Valuation;

Evaluator *evaluator_new(const Program *program);
void evaluator_free(Evaluator *evaluator);

/* A copy of `from`, which may be NULL, after the updates. */
Valuation *evaluator_update(Evaluator *evaluator, const Valuation *from, uint32_t count,
                            const Update *updates);

/* False too if the formula is beyond it: numbers overflow, or the term is very deep. */
bool evaluator_holds(Evaluator *evaluator, const Valuation *valuation, Term formula);
