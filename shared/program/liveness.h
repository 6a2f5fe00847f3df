/* Which locals a thread may still read. */
#pragma once

#include "shared/program/program.h"

typedef struct Liveness Liveness;

/* The program is sealed, and outlives the result. */
Liveness *liveness_new(const Program *program);

/* The same, as if no variable had a role. */
Liveness *liveness_new_without_roles(const Program *program);

/* Either of those, in time that is linear in the program: in a very large one, a local that is live
 * far and wide may be taken as live everywhere. liveness_at does not list such a local. */
Liveness *liveness_new_rough(const Program *program, bool with_roles);
bool liveness_is_everywhere(const Liveness *liveness, VariableId local);

void liveness_free(Liveness *liveness);

/* The locals, sorted, that a step, a probe or a joining thread may read from `location` on before
 * they are assigned, and those that have a role. */
const VariableId *liveness_at(const Liveness *liveness, LocationId location, uint32_t *count);

bool liveness_has(const Liveness *liveness, LocationId location, VariableId local);
