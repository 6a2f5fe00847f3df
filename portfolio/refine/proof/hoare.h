/* The proof as an automaton: which predicates hold after an action, given those that hold before.
 */
#pragma once

#include "portfolio/refine/proof/proof.h"

typedef struct Hoare Hoare;

/* The arguments outlive the result. */
Hoare *hoare_new(Proof *proof, const Instances *instances);
void hoare_free(Hoare *hoare);

/* Call this when the proof's predicates have changed. It frees all sets returned so far. */
void hoare_restart(Hoare *hoare);

/* The empty set. Equal sets that this module returns are the same pointer, and it takes no others.
 */
const PredicateSet *hoare_nothing(const Hoare *hoare);

/* Whether `known` rules out the action's guard. */
bool hoare_disables(Hoare *hoare, const PredicateSet *known, const Action *action);

/* The predicates that hold after the action, or NULL if it cannot be taken. */
const PredicateSet *hoare_after(Hoare *hoare, const PredicateSet *known, const Action *action);
