/* The reduction as predicate sources see it: the product, with a proof that knows nothing. */
#pragma once

#include "portfolio/refine/search/product.h"

/* The product outlives the result. */
ReductionView *view_new(Product *product);
void view_free(ReductionView *view);
