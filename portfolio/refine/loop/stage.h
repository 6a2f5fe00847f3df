/* A stage: rounds of searching and learning, on one form of the program with one cap on threads. */
#pragma once

#include "portfolio/refine/loop/pool.h"
#include "portfolio/refine/model/relaxation.h"

typedef struct {
    Relaxation *relaxation;
    unsigned cap;
    const Strategy *strategy;
    Port *port;
    Pool *pool;
    Ledger *ledger;
    GPtrArray *predicates; /* Term: those to start with, and afterwards those that it ended with */
} StageSetting;

typedef enum {
    STAGE_ENDS_SEARCH,
    STAGE_WAS_TOO_RELAXED, /* so it has made the relaxation stricter */
    STAGE_NEEDS_ROOM,      /* no run within the cap is bad, but some run exceeds it */
} StageEnd;

/* Sets `outcome` if the stage ends the search. */
StageEnd stage_run(const StageSetting *setting, Outcome *outcome);
