/* What a thread minds where it stands: the deeds of others that its next steps and probes do not
 * commute with. A step that the thread's own variables rule out stays ruled out whatever the others
 * do, so it counts for nothing. */
#pragma once

#include "portfolio/explore/footprint.h"
#include "portfolio/explore/world.h"

typedef struct Concerns Concerns;

Concerns *concerns_new(World *world, const Footprints *footprints);
void concerns_free(Concerns *concerns);

/* Splits no case. The result lasts until the next call. */
const Footprint *concerns_of(Concerns *concerns, uint32_t thread);
