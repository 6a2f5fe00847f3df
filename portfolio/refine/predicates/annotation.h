/* Interpolation by strongest and weakest conditions: the predicates that carry a fact along a path.
 *
 * A forward pass offers simple facts at each position. A backward pass takes those that are needed,
 * and falls back on the weakest precondition where they do not suffice. */
#pragma once

#include "portfolio/invariants/prover.h"
#include "portfolio/refine/predicates/path.h"

/* A Hoare triple on a path that is known to hold. */
typedef struct {
    const Path *path;
    const GPtrArray *before;  /* the facts that hold at its start */
    const GPtrArray *reasons; /* the guards of the path's effect that it rests on, among others */
    Term after;
} Obligation;

/* For each position of a path, the facts (GPtrArray of Term) before its transition. */
typedef GPtrArray Offers;

/* Strongest postconditions, as far as projection can write them. */
Offers *offer_strongest(const Prover *prover, const Obligation *obligation);

/* Adds to `predicates` what must be known inside the path. Without offers, these are weakest
 * preconditions. Each offer must follow from the start of the path. */
void annotate(Prover *prover, const Obligation *obligation, const Offers *offers,
              GPtrArray *predicates);
