/* Small finite programs that may run for ever, and a search of all their states for fair cycles. */
#pragma once

#include "shared/program/program.h"

enum { SPINNER_THREADS = 3, SPINNER_VARIABLES = 6 };

/* What a counterexample must do, over the atoms p and q. */
typedef enum {
    GOAL_ANY_RUN,
    GOAL_OFTEN_P,      /* justice */
    GOAL_OFTEN_Q_IF_P, /* compassion */
    GOAL_FINALLY_NEVER_P,
    GOAL_P_WITHOUT_LATER_Q,
    GOAL_NO_Q_WHILE_P,
    GOAL_COUNT,
} Goal;

/* Thread i runs routine i, and has that id. The first SPINNER_VARIABLES variables are the state,
 * and the next is the only input, from 0 to 2. The program is sealed. */
Program *spinner_generate(GRand *random, Goal *goal);

bool spinner_has_counterexample(const Program *program, Goal goal);
