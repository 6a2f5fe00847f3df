/* The product of a reduction and a proof, built on demand. If no alarm can be reached in it, the
 * program has no bad run within the instances' cap. */
#pragma once

#include "portfolio/reduction/sleep_map.h"
#include "portfolio/refine/axes.h"
#include "portfolio/refine/proof/hoare.h"
#include "portfolio/refine/search/outlook.h"

typedef struct {
    CommuteKind commute;
    SleepKind sleep;
    Instances *instances;
    Actions *actions;
    Order *order;
    Independence *independence;
    Twins twins; /* none unless sleep=membrane */
    Controls *controls;
    Proof *proof;
    Hoare *hoare;
    Commutation *commutation;
    /* The relations, from the most abstract; each has membranes of its own. */
    unsigned level_count;
    Relation relations[MAX_LEVELS];
    Outlooks *outlooks[MAX_LEVELS];
    bool *is_watched; /* by step: the probes of the strategy's part */
    bool *is_muted;   /* by step */
} Product;

/* The program outlives the result. The proof starts empty, and the caller gives it an oracle. */
Product *product_new(const Program *program, const Strategy *strategy, unsigned cap);
void product_free(Product *product);

/* Call this when the proof's predicates have changed. All states so far become invalid. */
void product_restart(Product *product);

/* Adds the conjuncts of some formulas to the proof, restarts, and returns their numbers. */
PredicateSet product_learn(Product *product, const GPtrArray *formulas);

/* No longer raises the alarms of this alarm's step. From then on the search proves nothing. */
void product_mute(Product *product, const Action *alarm);

/* Like product_restart, but it also forgets what it derived from cores, so that all are asked for
 * again. */
void product_forget(Product *product);

typedef struct {
    Control *control;
    const PredicateSet *known;
    SleepMap sleep;
    unsigned budget;
} State;

/* The state after the start action. */
State product_start(Product *product);

/* An alarm of `control` that `action`, taken where `before` held, may have turned on, and that
 * `after` does not rule out; or NULL. */
const Action *product_alarm(Product *product, const PredicateSet *before, const Action *action,
                            const Control *control, const PredicateSet *after);

/* A pass over those edges of a state that the reduction keeps. */
typedef struct {
    State from;
    Edge *edge; /* the present one */
    ThreadSet threads;
    SleepMap sleepy; /* asleep, or explored before the present thread */
    unsigned price;  /* the highest budget that an edge of the present thread has got */
} Expansion;

Expansion expansion_start(Product *product, const State *from);

/* Moves to the next edge. False if there is none. */
bool expansion_advance(Expansion *expansion);

/* Where the present edge leads under a budget, which its thread is charged with. */
State expansion_target(Product *product, Expansion *expansion, const PredicateSet *known,
                       unsigned budget);
