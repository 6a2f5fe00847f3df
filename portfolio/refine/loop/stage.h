/* A stage: rounds of searching and learning, on one form of the program with one cap on threads. */
#pragma once

#include "portfolio/refine/loop/pool.h"

typedef struct {
    const Program *real;
    const Program *searched; /* `real`, or its relaxed copy */
    unsigned cap;
    const Strategy *strategy;
    Port *port;
    Pool *pool;
    GPtrArray *predicates; /* Term: those to start with, and afterwards those that it ended with */
} StageSetting;

typedef enum {
    STAGE_ENDS_SEARCH,
    STAGE_NEEDS_REAL_PROGRAM, /* the relaxed one has a bad run that the real one has not */
    STAGE_NEEDS_ROOM,         /* no run within the cap is bad, but some run exceeds it */
} StageEnd;

/* Sets `outcome` if the stage ends the search. */
StageEnd stage_run(const StageSetting *setting, Outcome *outcome);
