/* Ways to prove, for any number of threads, that each thread of one routine takes finitely many
 * steps. None uses fairness. Routines that are proved help with the rest: see environment.h. */
#pragma once

#include "portfolio/termination/campaign.h"

typedef struct {
    const Program *program;
    RoutineId routine;
    const bool *is_proved; /* by routine */
} Claim;

typedef struct {
    unsigned first_stage, last_stage; /* the values of Plan.stage_count that are worth a try */
    /* Never FALSE. TRUE comes with text, and with a JSON object if a proof is wanted. */
    Outcome (*prove)(const Claim *claim, const Plan *plan, Port *port);
    /* NULL if `proof`, which may be anything, is one; else why it is not. */
    const char *(*check)(const Claim *claim, TrackingLevel level, const json_t *proof);
} Method;

extern const Method apart_method;  /* against all that the others' steps could do */
extern const Method agreed_method; /* against an agreement that counterexamples refine */
extern const Method paired_method; /* safety engines compare each two visits to a loop head */

/* As Engine.search and Engine.check, one routine after another. */
Outcome method_search(const Method *method, const Program *program, Plan plan, Port *port);
const char *method_check(const Method *method, const Program *program, TrackingLevel level,
                         const json_t *proof);
