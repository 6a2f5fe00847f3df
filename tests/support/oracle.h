/* Decides a small program by visiting every state, with no reduction of any kind.
 *
 * It tries every value of an input or an arbitrary start, so these need small ranges, and an
 * arbitrary array may only be read at indices below ORACLE_CELLS. It knows no valid-memtrack. */
#pragma once

#include "shared/run/schedule.h"

enum { ORACLE_CELLS = 2 };

typedef struct {
    bool is_complete; /* else there were too many states, threads or values, and the rest is partial
                       */
    PropertySet violated;
    bool reaches_unsupported;
    bool breaks_range; /* some run gives a scalar a value outside its variable's range */
    uint32_t state_count;
    /* By step: in how many states a STEP_FAIL is on or a STEP_ACCESS races, and a step it races
     * with. */
    uint32_t *hits;
    StepId *rivals;
    Schedule *counterexample; /* NULL, or one to a violation */
} OracleAnswer;

OracleAnswer *oracle_decide(const Program *program, uint32_t max_states);
void oracle_answer_free(OracleAnswer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OracleAnswer, oracle_answer_free)
