/* Whether one nested graph describes only states that another describes too. */
#pragma once

#include "shared/rewriting/nested_graph.h"

/* If it says yes, `images` (which may be NULL) gets the node of `outer` that each node of `inner`
 * becomes a copy of; a node's origin is tried first. No node becomes `avoided`, which may be NO_ID.
 * It may say no wrongly, since it gives up after a fixed amount of work. */
bool nested_includes(const NestedGraph *outer, const NestedGraph *inner, uint32_t avoided,
                     uint32_t *images);
