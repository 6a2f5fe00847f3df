/* Whether a block on the heap has been lost. */
#pragma once

#include "portfolio/explore/world.h"

/* The variables of `program` that have a role (VariableId). */
GArray *variables_with_roles(const Program *program);

/* Whether some live block cannot be reached. In doubt it says yes: a symbolic pointer is taken to
 * point nowhere, and a symbolic block to be live. */
bool has_lost_block(World *world, const GArray *roles);
