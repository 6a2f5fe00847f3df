/* Makes a graph smaller, keeping its fair infinite runs and the numbers of its nodes. */
#pragma once

#include "portfolio/termination/graph.h"

/* Drops the links from which no cycle can be reached, and bypasses nodes between loop heads. */
void graph_compact(Graph *graph);
