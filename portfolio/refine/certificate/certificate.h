/* Certificates: a proof's predicates, and the triples and commuting pairs that it rests on.
 *
 *     {"format": 1, "relaxed": true, "ignored": [[STEP, CONJUNCT]], "cap": 1,
 *      "predicates": TERMS, "lingering": [2],
 *      "claims": {"thread 1 step 4 gives 0": [[0, 3]], "thread 1 step 4 yields to ...": [[]]}}
 *
 * A claim names a question, and lists the sets of predicates that settle it. The strategy, which is
 * stored around this, gives the order. */
#pragma once

#include "portfolio/refine/model/relaxation.h"
#include "portfolio/refine/search/search.h"

enum { CERTIFICATE_FORMAT = 1 };

/* What a product was built for. */
typedef struct {
    const Relaxation *relaxation;
    unsigned cap;
} Scope;

/* Goes through a product that reaches no alarm once more, and sets the outcome's `proof` and
 * `invariants` from what that needs. False if the cores so far do not suffice; then search again.
 */
bool refinement_certify(Product *product, Scope scope, Outcome *outcome);

/* The engine's `check`. It builds the product once, with no predicate source, samples or sharing,
 * and takes nothing for true but claims that a fresh solver confirms. */
const char *refinement_check(const Program *program, const Strategy *strategy, const json_t *proof);

/* The key of a question among the claims; the caller frees it. */
char *claim_key(const Topic *topic);
