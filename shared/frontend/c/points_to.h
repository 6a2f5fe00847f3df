/* Which sites and offsets each register and each cell may point to, at any time in any thread
 * (Andersen's analysis). Calls are inlined, so each has answers of its own. */
#pragma once

#include "shared/frontend/c/targets.h"

typedef struct PointsTo PointsTo;

/* Part of a site, and where what is stored there may point. */
typedef struct {
    Slice slice;
    Targets targets;
} Content;

/* What an OP_COMPUTE does with the addresses in its operands. */
typedef enum {
    ADDRESS_LOST,     /* an address counts as a number that is not known */
    ADDRESS_COMPARED, /* equality or order */
    ADDRESS_KEPT,     /* the result is the same address, in as many bits or more */
    ADDRESS_MOVED,    /* the operation applies to the offset */
    ADDRESS_DISTANCE, /* the difference of two addresses */
    ADDRESS_LOW_BITS, /* bits that alignment makes the same as the offset's */
} AddressUse;

PointsTo *points_to_new(const Flat *flat);
void points_to_free(PointsTo *points_to);

/* Brings the answers up to date with the code, which may have grown. */
void points_to_update(PointsTo *points_to);

const Targets *points_to_targets(const PointsTo *points_to, RegisterId id);

/* Of Content; NULL if the site holds no address. */
const GArray *points_to_contents(const PointsTo *points_to, SiteId site);

AddressUse points_to_use(const PointsTo *points_to, const Op *compute);
