/* Which allocations can happen more than once. */
#pragma once

#include "shared/frontend/c/flat.h"

typedef struct {
    bool is_in_loop; /* or in a recursion */
    bool is_in_many_threads;
} Repetition;

/* One for each site; free it with g_free. */
Repetition *repetitions_find(const Flat *flat);
