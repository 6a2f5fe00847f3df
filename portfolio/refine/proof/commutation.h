/* The commutativity relations, from the syntactic one to the one that the proof's abstraction
 * gives. */
#pragma once

#include "portfolio/reduction/independence.h"
#include "portfolio/refine/proof/proof.h"

typedef enum { RELATION_SYNTACTIC, RELATION_CONCRETE, RELATION_ABSTRACT } Relation;

typedef struct Commutation Commutation;

/* The arguments outlive the result. */
Commutation *commutation_new(Proof *proof, Actions *actions, const Independence *independence);
void commutation_free(Commutation *commutation);

/* Call this when the proof's predicates have changed: the abstract relation depends on them.
 * Returns whether that relation may have changed. */
bool commutation_restart(Commutation *commutation);

/* Whether the abstract relation has been asked about steps that share data. */
bool commutation_has_abstracted(const Commutation *commutation);

/* Whether, where `known` holds, a run "step, then sleeper" can also go "sleeper, then step". The
 * two are of different threads. For an alarm as sleeper: whether it was on before the step. */
bool commutation_holds(Commutation *commutation, Relation relation, const Action *step,
                       const Action *sleeper, const PredicateSet *known);

/* The formula that must be ruled out for the concrete relation to hold. */
Term commutation_violation(Commutation *commutation, const Action *step, const Action *sleeper);
