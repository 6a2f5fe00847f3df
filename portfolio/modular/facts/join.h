/* What two sets of facts have in common, and widening. */
#pragma once

#include "portfolio/modular/facts/facts.h"

/* The constants that the program compares each form with: where a growing bound may come to rest.
 */
typedef struct Thresholds Thresholds;

Thresholds *thresholds_new(void);
void thresholds_free(Thresholds *thresholds);

/* Notes the comparisons in `formula`, as `facts` would write them. */
void thresholds_learn(Thresholds *thresholds, const Facts *facts, Term formula);

/* Notes a formula for joins to keep where it follows from both sides. Says if it is new. */
bool thresholds_add_guess(Thresholds *thresholds, Term formula);

typedef enum {
    JOIN_EXACT,
    JOIN_WIDEN, /* a bound of the first that the second passes jumps to the next threshold */
    JOIN_DROP,  /* only the facts of the first are kept, and none that the second passes */
} JoinMode;

/* Facts that follow from each of the two. */
Facts *facts_join(const Facts *first, const Facts *second, JoinMode mode,
                  const Thresholds *thresholds);

/* ---- thresholds.c, for the join ---- */

/* The bound that takes the place of `before` once `after` lies beyond it, on either side. */
Number thresholds_widen(const Thresholds *thresholds, Term form, Number before, Number after);

/* The forms of several atoms that have thresholds, in the order of their discovery. */
const GPtrArray *thresholds_relations(const Thresholds *thresholds);
const GPtrArray *thresholds_guesses(const Thresholds *thresholds);
