/* Operations on variables that need no step. Most are of this kind, and a step that is never
 * written need not be simplified away. */
#pragma once

#include "shared/frontend/c/flat.h"

/* By operation; free it with g_free. It is set for a read of a variable that does not change while
 * the value is in use, and for an OP_ARBITRARY whose value is overwritten before it is read. */
bool *shortcuts_find(const Flat *flat);
