/* The checker of the refinement engine's certificates. docs/certificates.md has the format.
 *
 * It shares model/ with the search, which says what the threads' actions and a swap mean, and
 * nothing else. It builds no proof and no reduction: the certificate lists the states and edges,
 * and each is held to a local condition.
 *
 *     claims.c     triples and commuting pairs, and Z3's word on them
 *     obstacle.c   what can keep two actions from commuting
 *     states.c     that each edge leads where it says, and to no bad state
 *     omission.c   that a state may leave out the threads that it does
 *
 * Why that is a proof: by induction on its length, and then on the order of a state's turns, each
 * bad run from a listed state can be reordered to start with a thread that is asleep there. Nobody
 * sleeps in the first state. */
#pragma once

#include "portfolio/refine/model/action.h"

/* The engine's `check`. */
const char *refinement_check(const Program *program, const Strategy *strategy, const json_t *proof);

/* For the writer of a proof: checks all but the truth of its claims, and removes those that are not
 * needed. NULL, or what is wrong. */
const char *refinement_trim(const Program *program, const Strategy *strategy, json_t *proof);

/* The names of claims, which the caller frees. With `after` NO_ID, the action cannot be taken. */
char *triple_name(const Action *action, uint32_t after);
char *pair_name(const Action *step, const Action *sleeper, bool is_abstract);
