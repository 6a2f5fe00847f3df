/* Light elimination of existential quantifiers, without a solver. */
#pragma once

#include "portfolio/invariants/formula.h"

/* Replaces the conjunction `facts` by one that follows from it and mentions none of `variables`.
 * It is exact where equalities define them, and loses what it cannot express simply. Equalities
 * are tried as definitions in the order of the list. */
void project_out(const Program *program, GPtrArray *facts, const GPtrArray *variables);

/* A formula without transient variables that implies `formula`, whatever their values. */
Term project_for_all_inputs(const Program *program, Term formula);
