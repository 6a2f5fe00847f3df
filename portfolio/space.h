/* The strategies that a run may use: all of them, or those that agree with one of the user's specs.
 */
#pragma once

#include "portfolio/strategy.h"

typedef struct Space Space;

/* `specs` ends with NULL, and may itself be NULL. Returns NULL, with `error` set, on a bad spec. */
Space *space_new(char *const *specs, GError **error);
void space_free(Space *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Space, space_free)

/* What the engines propose for `program` (which may be NULL), bent to fit the specs: an array of
 * Strategy, with each engine's best first and none twice. An engine that proposes nothing stands
 * aside, unless the specs leave no other. */
GArray *space_propose(const Space *space, const Program *program);

/* Notes that a strategy is in use, so that `space_take_fresh` steers away from it. */
void space_mark_used(Space *space, const Strategy *strategy);

/* Takes the unused strategy of `engine` whose choices have been used least. False if none is left.
 */
bool space_take_fresh(Space *space, const Engine *engine, Strategy *strategy);
