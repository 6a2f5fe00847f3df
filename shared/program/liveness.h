/* Which locals a thread may still read. */
#pragma once

#include "shared/program/program.h"

typedef struct Liveness Liveness;

/* The program is sealed, and outlives the result. */
Liveness *liveness_new(const Program *program);

/* The same, as if no variable had a role. */
Liveness *liveness_new_without_roles(const Program *program);
void liveness_free(Liveness *liveness);

/* The locals, sorted, that a step, a probe or a joining thread may read from `location` on before
 * they are assigned, and those that have a role. */
const VariableId *liveness_at(const Liveness *liveness, LocationId location, uint32_t *count);

bool liveness_has(const Liveness *liveness, LocationId location, VariableId local);
