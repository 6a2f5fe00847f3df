/* How each thread's first loop advances, as far as its form shows. Only proposals rest on this. */
#pragma once

#include "portfolio/refine/model/action.h"

typedef struct {
    unsigned slot;
    /* How much work a round does: by how much it advances a counter, or how often it doubles one.
     * At least 1. */
    uint32_t stride;
    /* For each condition that a round brings closer to failing: how far it has to go at first, as a
     * term without a constant part. */
    GPtrArray *extents;
    GPtrArray *written; /* the shared variables that a round assigns */
} Pace;

/* One Pace for each created thread that has a loop, by slot. g_array_unref frees all. */
GArray *paces_find(Actions *actions);
