/* The states and edges of a product that reaches no alarm, as a certificate lists them. */
#pragma once

#include "portfolio/refine/search/product.h"

/* Sets the members "sets" and "states" of `certificate`, from all `states` (State) of the last
 * round. */
void listing_write(Product *product, const GArray *states, json_t *certificate);

json_t *predicate_set_to_json(const PredicateSet *set);
