/* Builds the graph of a program. */
#pragma once

#include "portfolio/termination/graph.h"
#include "portfolio/termination/tracking.h"

/* NULL, with `reason` set, if it is too large. */
Graph *product_build(const Program *program, TrackingLevel level, const char **reason);
