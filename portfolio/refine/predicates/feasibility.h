/* Whether a trace can run, and with which values. */
#pragma once

#include "portfolio/invariants/prover.h"
#include "portfolio/refine/predicates/path.h"

/* As trace_check, for a path that starts with the initial values. */
TraceStatus path_check(Prover *prover, const Path *path, GArray *initial, GArray *const *inputs);
