/* Searches for a proof that a system has no fair infinite run. See tail.h for the rules.
 *
 * Reachability plays no part: the caller puts the invariants that it knows into the guards. */
#pragma once

#include "portfolio/ranking/tail.h"

typedef struct {
    unsigned phases; /* of a linear function; with 0, functions are only guessed */
    unsigned
        splits; /* how many RULE_SPLIT may lie above one another; with 0, no RULE_UNION either */
    uint64_t questions;     /* to the solver, roughly */
    const GPtrArray *hints; /* NULL, or integer terms to try first */
} RankingEffort;

/* Says whether there is no fair infinite run. Appends to `uses` (from rule_uses_new) a proof that
 * tails_check accepts, or else the rules that were of some use. `suspects`, unless it is NULL, gets
 * tails (Tail *) such that each fair infinite run comes to stay in one of them. */
bool ranking_prove(Inquiry *inquiry, const RankingEffort *effort, GArray *uses,
                   GPtrArray *suspects);
