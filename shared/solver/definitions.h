/* Elimination of the variables that equalities define. The normal form of terms then does the
 * algebra: after `x == y`, `uint32(16 * x) != uint32(16 * y)` is plainly false. */
#pragma once

#include "shared/solver/quick/reasons.h"
#include "shared/term/term.h"

typedef struct {
    Term formula;
    Reasons reasons; /* the assumptions that it follows from */
} Premise;

typedef struct {
    Term variable;
    Term value;
} Definition;

/* Rewrites `premises` (Premise) into ones that have a model exactly if the old ones have, and
 * appends to `definitions` (Definition) the variables that are gone. */
void definitions_eliminate(GArray *premises, GArray *definitions);

/* The term without the variables that are gone. */
Term definitions_apply(const GArray *definitions, Term term);
