/* What the parts of the checker share. */
#pragma once

#include "portfolio/refine/checker/checker.h"
#include "portfolio/refine/model/control.h"
#include "portfolio/refine/proof/predicate_set.h"

/* How runs are seen. The abstract level, on which the variables that no predicate mentions are
 * arbitrary at each step, has all the runs of the concrete one. */
typedef enum { LEVEL_ABSTRACT, LEVEL_CONCRETE, LEVEL_COUNT } Level;

/* A state as the certificate lists it. */
typedef struct {
    Control *control; /* NULL until an edge leads here */
    const PredicateSet *known;
    Level level;
    /* The threads with which no bad run of that level needs to start. */
    ThreadSet asleep[LEVEL_COUNT];
    const json_t *turns;
} Listed;

typedef struct {
    /* The program. */
    const Program *program;
    Instances *instances;
    Actions *actions;
    Order *order;
    Twins twins;
    Controls *controls;
    bool *is_watched; /* by step */
    bool watches_deadlock;
    bool *is_read_by_alarm; /* by variable; shared ones only */
    /* The certificate. */
    GPtrArray *predicates; /* Term */
    GHashTable *mentioned; /* the variables in them */
    GArray *sets;          /* PredicateSet */
    GArray *states;        /* Listed */
    Level lowest_level;    /* of any state */
    const json_t *listed_claims;
    /* What has been worked out. */
    GHashTable *claims;               /* claims.c */
    GHashTable *frames;               /* states.c */
    GHashTable *futures[LEVEL_COUNT]; /* omission.c */
} Audit;

/* claims.c */

GHashTable *claim_table_new(void);

/* False unless `json` lists numbers of predicates. */
bool read_predicate_set(const Audit *audit, const json_t *json, PredicateSet *set);

/* These two are true only on the strength of a listed claim, or by the form of the terms. */
bool triple_is_claimed(Audit *audit, const PredicateSet *known, const Action *action,
                       uint32_t after);
bool pair_is_claimed(Audit *audit, const PredicateSet *known, const Action *step,
                     const Action *sleeper, Level level);

/* The claims that those answers have rested on, in the certificate's form. */
json_t *claims_needed(const Audit *audit);

/* NULL if Z3 confirms them all; else the interned name of one that it does not. */
const char *claims_find_doubtful(const Audit *audit);

/* obstacle.c */

/* Holds wherever "step, then sleeper" cannot become "sleeper, then step"; for an alarm or an access
 * as sleeper, wherever the step may turn it on or move it. */
Term obstacle_to_swap(Audit *audit, const Action *step, const Action *sleeper, Level level);

/* states.c: NULL, or what is wrong. */

const char *start_fault(Audit *audit);
const char *state_fault(Audit *audit, const Listed *state);

/* omission.c */

/* What Audit.is_read_by_alarm holds; the caller frees it. */
bool *variables_of_alarms(const Program *program);

/* Whether every bad run from the state can be reordered to start with one of the `covered` threads.
 */
bool others_may_be_left_out(Audit *audit, const Listed *state, ThreadSet covered);
