/* From LLVM's IR to flat code. */
#pragma once

#include "shared/frontend/c/module.h"
#include "shared/frontend/c/points_to.h"

/* All that main can reach, and in `points_to` the analysis that resolved its calls. Both refer to
 * the module. NULL, with `limit` naming it, if the program is past a limit. */
Flat *import_module(const Module *module, PointsTo **points_to, const char **limit);
