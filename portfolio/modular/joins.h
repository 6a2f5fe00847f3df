/* Joins whose id is no constant, such as those in a loop over an array of threads. */
#pragma once

#include "portfolio/modular/model.h"

/* By step, whether it is a join of the first thread that waits for a thread which exists, has a
 * fresh number for its id, and is taken by no other such join. Free it with g_free. */
bool *joins_find_certain(const Model *model);

/* Whether the join can take the results of a thread that the create starts. */
bool joins_match_results(const Program *program, const Step *create, const Step *join);
