/* Gives terms their values, without recursion and once for each distinct subterm. */
#pragma once

#include "shared/run/value.h"

typedef struct Evaluator Evaluator;

/* Lends the value of a variable. */
typedef Value (*VariableReader)(Term variable, void *context);

Evaluator *evaluator_new(VariableReader read, void *context);
void evaluator_free(Evaluator *evaluator);

/* The caller releases the result. The reader must not evaluate with the same evaluator. */
Value evaluator_run(Evaluator *evaluator, Term term);

/* Forgets the values of subterms; call it whenever a variable may have changed. */
void evaluator_forget(Evaluator *evaluator);
