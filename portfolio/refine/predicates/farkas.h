/* Interpolation by Farkas' lemma: one linear inequality for each position of a path.
 *
 * If a weighted sum of the path's linear guards is a contradiction, then the part of that sum which
 * lies ahead must be false at each position. Such a fact relates variables (i <= j) where strongest
 * conditions would list their values. What is not linear counts as one unknown. */
#pragma once

#include "portfolio/invariants/prover.h"
#include "portfolio/refine/predicates/path.h"

/* `reasons` are guards of the path's effect that contradict each other. False, with nothing added,
 * if no sum of them shows it. Only the last of them may be a disequality. */
bool farkas_interpolate(Prover *prover, const Path *path, const GPtrArray *reasons,
                        GPtrArray *predicates);
