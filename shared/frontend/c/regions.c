#include "shared/frontend/c/regions.h"

#include <assert.h>
#include <string.h>

#include "shared/frontend/c/partition.h"

/* One slice of one layout; parts are numbered in the order in which they are found. */
typedef struct {
    Slice slice;
    SiteId layout;
    uint32_t number;
    RegionId region;
    int64_t cell_size;
} Part;

typedef struct {
    const Flat *flat;
    const PointsTo *points_to;
    const Objects *objects;
    Regions regions;
    GPtrArray *parts;
    uint32_t *partition;
    int *signedness; /* by region: signed accesses less unsigned ones */
} Splitter;

static guint hash_part(const void *key) {
    const Part *part = key;
    return (part->layout * 40503U) + ((guint)part->slice.offsets.low * 31U) +
           (guint)part->slice.size;
}

static gboolean parts_are_equal(const void *left, const void *right) {
    const Part *first = left;
    const Part *second = right;
    return first->layout == second->layout &&
           memcmp(&first->slice, &second->slice, sizeof(Slice)) == 0;
}

static Part *find_part(const Regions *regions, SiteId layout, Slice slice) {
    return g_hash_table_lookup(regions->index, &(Part){.slice = slice, .layout = layout});
}

RegionId region_of(const Regions *regions, SiteId layout, Slice slice) {
    const Part *part = find_part(regions, layout, slice);
    assert(part != NULL);
    return part->region;
}

bool target_is_accessible(const Flat *flat, const Op *access, Target target) {
    const Site *site = flat_site(flat, target.site);
    if (site->kind == SITE_FUNCTION ||
        (site->is_read_only && access->kind == OP_STORE && !access->is_initialising)) {
        return false;
    }
    return target.offsets.high >= 0 &&
           (site->size == SIZE_UNKNOWN ||
            target.offsets.low + flat_access_size(flat, access) <= site->size);
}

static Part *part_of(Splitter *splitter, const Op *op, Target target) {
    Part key = {.slice = {target.offsets, flat_access_size(splitter->flat, op)},
                .layout = splitter->objects->sites[target.site].layout,
                .number = splitter->parts->len};
    Part *part = find_part(&splitter->regions, key.layout, key.slice);
    if (part == NULL) {
        key.cell_size = key.slice.size;
        part = g_memdup2(&key, sizeof key);
        g_hash_table_add(splitter->regions.index, part);
        g_ptr_array_add(splitter->parts, part);
    }
    return part;
}

/* `previous` is the last part that the same access reaches in the same variables, or NULL. */
typedef void (*PartVisitor)(Splitter *splitter, const Op *op, const Part *part,
                            const Part *previous);

static void visit_access(Splitter *splitter, const Op *op, PartVisitor visit) {
    const Targets *targets = points_to_targets(splitter->points_to, op->a);
    const Part *last_single = NULL;
    const Part *last_dynamic = NULL;
    for (unsigned i = 0; i < targets->count; i++) {
        if (!target_is_accessible(splitter->flat, op, targets->items[i])) {
            continue;
        }
        const Part *part = part_of(splitter, op, targets->items[i]);
        bool is_dynamic = objects_family(splitter->objects, part->layout)->is_dynamic;
        const Part **last = is_dynamic ? &last_dynamic : &last_single;
        if (visit != NULL) {
            bool is_related = *last != NULL && (is_dynamic || (*last)->layout == part->layout);
            visit(splitter, op, part, is_related ? *last : NULL);
        }
        *last = part;
    }
}

static void visit_accesses(Splitter *splitter, PartVisitor visit) {
    for (uint32_t i = 0; i < splitter->flat->ops->len; i++) {
        const Op *op = flat_op(splitter->flat, i);
        if (op->kind == OP_LOAD || op->kind == OP_STORE) {
            visit_access(splitter, op, visit);
        }
    }
}

static void unite_related(Splitter *splitter, const Op *op, const Part *part,
                          const Part *previous) {
    (void)op;
    if (previous != NULL) {
        partition_unite(splitter->partition, part->number, previous->number);
    }
}

static void unite_if_overlapping(Splitter *splitter, Part *first, const Part *second) {
    int64_t cell_size = slices_overlap(first->slice, second->slice);
    if (cell_size != 0) {
        first->cell_size = (int64_t)number_gcd(first->cell_size, cell_size);
        partition_unite(splitter->partition, first->number, second->number);
    }
}

/* By layout; within one, progressions come first and single offsets follow in order. */
static int compare_parts(const void *left, const void *right) {
    const Part *first = *(const Part *const *)left;
    const Part *second = *(const Part *const *)right;
    int64_t keys[] = {
        (int64_t)first->layout - second->layout,
        offsets_are_single(first->slice.offsets) - offsets_are_single(second->slice.offsets),
        first->slice.offsets.low - second->slice.offsets.low,
    };
    int64_t key = keys[0] != 0 ? keys[0] : keys[1] != 0 ? keys[1] : keys[2];
    return (key > 0) - (key < 0);
}

static void unite_overlapping(Splitter *splitter) {
    GPtrArray *parts = splitter->parts;
    g_ptr_array_sort(parts, compare_parts);
    for (unsigned i = 0; i < parts->len; i++) {
        Part *first = parts->pdata[i];
        for (unsigned j = i; j < parts->len; j++) {
            const Part *second = parts->pdata[j];
            if (second->layout != first->layout ||
                (offsets_are_single(first->slice.offsets) &&
                 second->slice.offsets.low >= first->slice.offsets.low + first->slice.size)) {
                break;
            }
            unite_if_overlapping(splitter, first, second);
        }
    }
}

static void list_region(Regions *regions, SiteId layout, RegionId id) {
    if (regions->by_layout->pdata[layout] == NULL) {
        regions->by_layout->pdata[layout] = g_array_new(false, false, sizeof(RegionId));
    }
    GArray *list = regions->by_layout->pdata[layout];
    for (unsigned i = list->len; i-- > 0;) {
        if (g_array_index(list, RegionId, i) == id) {
            return;
        }
    }
    g_array_append_val(list, id);
}

static void add_to_region(Splitter *splitter, Part *part, RegionId *id) {
    Regions *regions = &splitter->regions;
    if (*id == NO_ID) {
        *id = regions->all->len;
        Region added = {.family = splitter->objects->sites[part->layout].family,
                        .slices = g_array_new(false, false, sizeof(Slice)),
                        .starts_zero = true,
                        .is_library_state = true};
        g_array_append_val(regions->all, added);
    }
    Region *region = region_at(regions, *id);
    part->region = *id;
    g_array_append_val(region->slices, part->slice);
    region->cell_size = (int64_t)number_gcd(region->cell_size, part->cell_size);
    region->is_array |= !offsets_are_single(part->slice.offsets);
    list_region(regions, part->layout, *id);
}

static void note_access(Splitter *splitter, const Op *op, const Part *part, const Part *previous) {
    (void)previous;
    Region *region = region_at(&splitter->regions, part->region);
    region->has_pieces |= part->slice.size != region->cell_size;
    region->has_terminator |= op->is_terminator;
    bool is_pointer =
        op->text != NULL && op->reading == READING_UNKNOWN &&
        points_to_targets(splitter->points_to, op->kind == OP_LOAD ? op->result : op->b)->count > 0;
    region->has_locks |= op->is_library_state || op->is_exclusive;
    region->has_plain_bytes |= !op->is_library_state && !op->is_exclusive && !is_pointer;
    region->is_checked |= !op->is_library_state;
    region->is_library_state &= op->is_library_state || op->kind == OP_STORE || op->is_exclusive;
    region->name = region->name == NULL ? op->text : region->name;
    splitter->signedness[part->region] +=
        (op->reading == READING_SIGNED) - (op->reading == READING_UNSIGNED);
    /* A pointer that is stored but never loaded can still keep a block reachable. */
    RegisterId value = op->kind == OP_LOAD ? op->result : op->b;
    targets_add_all(&region->targets, points_to_targets(splitter->points_to, value));
}

static void complete_regions(Splitter *splitter) {
    const Regions *regions = &splitter->regions;
    for (SiteId site = 1; site < splitter->flat->sites->len; site++) {
        const GArray *list = regions->by_layout->pdata[splitter->objects->sites[site].layout];
        for (unsigned i = 0; list != NULL && i < list->len; i++) {
            Region *region = region_at(regions, g_array_index(list, RegionId, i));
            region->starts_zero &=
                region->is_library_state || flat_site(splitter->flat, site)->is_zeroed;
        }
    }
    for (RegionId id = 0; id < regions->all->len; id++) {
        Region *region = region_at(regions, id);
        region->is_signed =
            splitter->signedness[id] >= 0 && !region->has_pieces && region->targets.count == 0;
    }
}

/* Input is compared with literals, and those loops must be shown to end too. */
static void give_literals_terminators(const Splitter *splitter) {
    const Regions *regions = &splitter->regions;
    bool reads_text = false;
    for (RegionId id = 0; id < regions->all->len; id++) {
        reads_text |= region_at(regions, id)->has_terminator;
    }
    for (RegionId id = 0; id < regions->all->len && reads_text; id++) {
        Region *region = region_at(regions, id);
        region->has_terminator |=
            region->cell_size == 1 && flat_site(splitter->flat, region->family)->is_read_only;
    }
}

static void clear_region(void *region) {
    g_array_unref(((Region *)region)->slices);
    targets_clear(&((Region *)region)->targets);
}

static void free_list(void *list) { g_clear_pointer(&list, g_array_unref); }

static Regions regions_new(const Flat *flat) {
    Regions regions = {g_array_new(false, false, sizeof(Region)),
                       g_hash_table_new_full(hash_part, parts_are_equal, g_free, NULL),
                       g_ptr_array_new_with_free_func(free_list)};
    g_array_set_clear_func(regions.all, clear_region);
    g_ptr_array_set_size(regions.by_layout, (int)flat->sites->len);
    return regions;
}

Regions regions_find(const Flat *flat, const PointsTo *points_to, const Objects *objects) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    Splitter splitter = {flat, points_to, objects, regions_new(flat), parts, NULL, NULL};
    visit_accesses(&splitter, NULL);
    g_autofree uint32_t *partition = splitter.partition = partition_new(parts->len);
    visit_accesses(&splitter, unite_related);
    unite_overlapping(&splitter);

    g_autofree RegionId *ids = ids_new(parts->len);
    for (unsigned i = 0; i < parts->len; i++) {
        Part *part = parts->pdata[i];
        add_to_region(&splitter, part, &ids[partition_find(partition, part->number)]);
    }
    g_autofree int *signedness = splitter.signedness = g_new0(int, splitter.regions.all->len);
    visit_accesses(&splitter, note_access);
    complete_regions(&splitter);
    give_literals_terminators(&splitter);
    return splitter.regions;
}

void regions_clear(Regions *regions) {
    g_array_unref(regions->all);
    g_hash_table_unref(regions->index);
    g_ptr_array_unref(regions->by_layout);
}

bool region_has_cell(const Region *region, int64_t offset) {
    for (unsigned i = 0; i < region->slices->len; i++) {
        Slice slice = g_array_index(region->slices, Slice, i);
        for (int64_t within = 0; within < slice.size; within += region->cell_size) {
            if (offsets_have(slice.offsets, offset - within)) {
                return true;
            }
        }
    }
    return false;
}
