/* Memory, split into regions that no access straddles and that never overlap. Each region is cut
 * into cells of one size, and gets variables of its own, so accesses to two regions commute. */
#pragma once

#include "shared/frontend/c/objects.h"

typedef uint32_t RegionId;

typedef struct {
    SiteId family;
    GArray *slices; /* Slice: all that is accessed */
    int64_t cell_size;
    bool is_array;         /* some access has no fixed offset */
    bool has_pieces;       /* some access covers several cells */
    bool has_terminator;   /* the library ends a string from the input in it */
    bool is_signed;        /* how its cells are read */
    bool is_checked;       /* some access to it lies outside the sections of the library */
    bool has_locks;        /* some access to it lies inside them */
    bool has_plain_bytes;  /* some access outside them is not to a pointer, nor a claim */
    bool starts_zero;      /* in all its objects, but for their initial cells */
    bool is_library_state; /* only the library's atomic sections read it */
    Targets targets;       /* of the pointers in it */
    const char *name;      /* under which the source accesses it; may be NULL */
} Region;

typedef struct {
    GArray *all;          /* Region */
    GHashTable *index;    /* (layout, slice) -> its region */
    GPtrArray *by_layout; /* NULL, or GArray of RegionId */
} Regions;

Regions regions_find(const Flat *flat, const PointsTo *points_to, const Objects *objects);
void regions_clear(Regions *regions);

static inline Region *region_at(const Regions *regions, RegionId id) {
    return &g_array_index(regions->all, Region, id);
}

/* Whether a load or store can be valid at this target. */
bool target_is_accessible(const Flat *flat, const Op *access, Target target);

/* The region of a load or store at a target that is accessible. */
RegionId region_of(const Regions *regions, SiteId layout, Slice slice);

/* Whether a cell of the region starts at this offset. */
bool region_has_cell(const Region *region, int64_t offset);
