/* The range of a term, with the branches of its choices taken one at a time. */
#pragma once

#include "shared/simplify/valuation.h"

/* It makes at most eight cases, and only of a shallow term. */
Interval range_by_cases(Valuation *valuation, Term term);
