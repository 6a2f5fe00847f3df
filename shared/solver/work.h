/* A clock that counts operations, each at about what it costs. Unlike the processor's, it reads the
 * same in every run, so a search that shares out its time by it can be repeated. */
#pragma once

#include <stdint.h>

/* In nanoseconds, fitted to the processor time of searches for invariants. */
enum {
    WORK_OF_SAMPLED_TERM = 15,
    WORK_OF_SIMPLEX_STEP = 17,
    WORK_OF_Z3_RESOURCE = 275,
    WORK_OF_CANDIDATE = 1500,
    WORK_OF_NEW_TERM = 1500,
    WORK_OF_QUICK_QUESTION = 6000,
    WORK_OF_Z3_QUESTION = 100000,
    WORK_OF_Z3_SOLVER = 4000000,
};

extern uint64_t work_counted;

static inline void work_add(uint64_t nanoseconds) { work_counted += nanoseconds; }

/* All that this process has counted, and its terms. */
double work_ms(void);
