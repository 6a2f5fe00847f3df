/* From a path that can run to a schedule of the program itself. */
#pragma once

#include "portfolio/refine/search/search.h"

/* What a run depends on, as trace_check reports it. */
typedef struct {
    GArray *initial;   /* Binding */
    GPtrArray *inputs; /* a GArray of Binding for each leg */
} Values;

Values *values_new(size_t length);
void values_free(Values *values);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Values, values_free)

Schedule *counterexample_of(const Instances *instances, const Twins *twins, const GArray *path,
                            const Values *values);
