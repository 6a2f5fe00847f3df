/* How the objects of each site are represented: the cheapest way that is still exact.
 *
 * A site is *single* if one constant number can stand for its objects, because no thread can tell
 * two of them apart: there is only one, or each thread has one that no other sees, or no pointer
 * to one outlives it. The objects of any other site are *dynamic*, and get fresh numbers. */
#pragma once

#include "shared/frontend/c/points_to.h"

/* Sites whose objects share their bookkeeping: one single site, or all the dynamic sites that one
 * operation may reach. */
typedef struct {
    bool is_dynamic;
    RoutineId owner;  /* the only thread that sees these objects, or NO_ID */
    int64_t size;     /* of every object, or SIZE_UNKNOWN */
    bool can_outlive; /* a pointer may remain after its object has ended */
    bool has_heap, has_other;
} Family;

typedef struct {
    SiteId family;   /* the first site of the family */
    SiteId layout;   /* the first of the sites that realloc copies between */
    bool is_renewed; /* single, but allocated again and again */
} SiteUse;

typedef struct {
    SiteUse *sites;
    Family *families; /* by their first site */
} Objects;

Objects objects_classify(const Flat *flat, const PointsTo *points_to);
void objects_clear(Objects *objects);

static inline const Family *objects_family(const Objects *objects, SiteId site) {
    return &objects->families[objects->sites[site].family];
}
