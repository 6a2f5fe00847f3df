/* What a stretch of straight code does: when it can run, and what it leaves in the variables. */
#pragma once

#include "portfolio/invariants/formula.h"

/* All terms are read in the state before the code, and may mention inputs. */
typedef struct {
    GPtrArray *guards;   /* Term: conjuncts, in the order in which the code meets them */
    GPtrArray *assigned; /* Term: variables */
    GHashTable *values;  /* from each of those to its new value */
} Effect;

/* The effect of no code. */
Effect effect_new(void);
void effect_clear(Effect *effect);

void effect_assign(Effect *effect, Term variable, Term value);

/* Adds the conjuncts of a guard. Plain bounds come first: they cost a Sample none of its freedom.
 */
void terms_add_guard(GPtrArray *guards, Term guard);

/* The value that `term` has after the code. */
static inline Term effect_apply(const Effect *effect, Term term) {
    return formula_substitute(term, effect->values);
}

/* What is known after the code, as far as projection can write it over the variables `kept`. The
 * effect's guards include what is known before. */
GPtrArray *effect_results(const Program *program, const Effect *effect, const GPtrArray *kept);
