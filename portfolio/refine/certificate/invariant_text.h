/* A finished proof, for people: what holds in the reduction at loops and before probes. */
#pragma once

#include "portfolio/refine/search/product.h"

/* One line for each such place of the threads, from all `states` (State) of the last round. The
 * caller frees the text. */
char *invariant_text(const Product *product, const GArray *states);
