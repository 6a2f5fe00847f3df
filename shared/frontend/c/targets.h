/* Where a value may point. */
#pragma once

#include "shared/frontend/c/flat.h"
#include "shared/frontend/c/offsets.h"

typedef struct {
    SiteId site;
    Offsets offsets;
} Target;

/* A set that only grows. All zero is the empty set. */
typedef struct {
    Target *items; /* sorted by site */
    unsigned count;
    /* The value may be a number that was made from an address in a way that is not followed. */
    bool is_laundered;
} Targets;

/* These return whether the set grew. Many offsets into one site become one progression, so a set
 * cannot grow for ever. */
bool targets_add(Targets *targets, Target added);
bool targets_add_all(Targets *targets, const Targets *added);
bool targets_launder(Targets *targets, bool is_laundered);

static inline bool targets_are_empty(const Targets *targets) {
    return targets->count == 0 && !targets->is_laundered;
}

/* The index after the last target with the same site as target `index`. */
unsigned targets_next_site(const Targets *targets, unsigned index);

bool targets_share_site(const Targets *first, const Targets *second);

void targets_clear(Targets *targets);
