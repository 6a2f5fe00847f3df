/* What to do about a path that runs in a relaxed program, but not in the real one. */
#pragma once

#include "portfolio/refine/model/relaxation.h"
#include "portfolio/refine/search/search.h"

/* Makes the relaxation stricter: it heeds the ignored assumptions that rule out the path, or
 * becomes the real program if there are none. The two paths take the same steps; `real_path` has
 * the actions of `real`, which are instances of the real program. */
void blame_relaxation(Relaxation *relaxation, const GArray *path, const GArray *real_path,
                      const Instances *real);
