/* The judge of infinite runs. While a replay takes the stem and the first round of the loop, it
 * takes that round from all of the recurrent set; then it asks the solver whether the round can be
 * repeated for ever, is fair, and breaks the property. */
#pragma once

#include "shared/run/machine.h"

typedef struct Lasso Lasso;

Lasso *lasso_new(const Program *program, const Schedule *schedule);
void lasso_free(Lasso *lasso);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lasso, lasso_free)

/* Call it before each move, once that is known to be enabled. */
void lasso_observe(Lasso *lasso, Machine *machine, const Move *move);

/* After the last move: NULL if the lasso is a counterexample, else why it is not. */
const char *lasso_fault(Lasso *lasso, Machine *machine);
