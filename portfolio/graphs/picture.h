/* Graphviz text. The caller frees each result. */
#pragma once

#include "portfolio/graphs/counter_system.h"
#include "shared/rewriting/run.h"

/* Each group is a dashed box. */
char *picture_of_invariant(const RewriteSystem *system, const Transfers *transfers);

/* The links from a location to itself are listed inside it. */
char *picture_of_counters(const RewriteSystem *system, const Transfers *transfers);

char *picture_of_run(const RewriteSystem *system, const RewritingRun *run);
