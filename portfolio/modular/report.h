/* What an analysis has found, for people and for other engines. */
#pragma once

#include "portfolio/engine.h"
#include "portfolio/modular/analysis.h"

/* The invariants, and the states at the heads of loops; at every location if `is_complete`. */
char *report_invariants(const Analysis *analysis, bool is_complete);
