/* Writes a finished proof down, for checker/checker.h. Nothing here is trusted. */
#pragma once

#include "portfolio/refine/model/relaxation.h"
#include "portfolio/refine/search/search.h"

/* What a product was built for. */
typedef struct {
    const Relaxation *relaxation;
    unsigned cap;
    const Strategy *strategy;
    bool wants_certificate; /* else the invariants are enough */
} Scope;

/* Goes through a product that reaches no alarm once more, and sets the outcome's `invariants` and
 * `proof` from what that needs. If the checker faults the proof, the outcome becomes UNKNOWN.
 * False if the cores so far do not suffice; then search again. */
bool refinement_certify(Product *product, Scope scope, Outcome *outcome);
