/* Reading an integer term as a sum. */
#pragma once

#include "shared/term/term.h"

/* The factor of `atom` in `sum`, which may be any integer term; 0 if it is no summand. */
Number sum_coefficient(Term sum, Term atom);

/* The same factor, but 0 also if `variable` occurs in any other way. */
Number sum_linear_coefficient(Term sum, Term variable);

Number sum_constant(Term sum);
Term sum_without_constant(Term sum);

/* NULL unless `divisor`, which is not 0, divides the constant and each factor. */
Term sum_divide(Term sum, Number divisor);

/* The value of `variable` that makes `sum` zero, if its factor is 1 or -1; else NULL. */
Term sum_solve(Term sum, Term variable);
