/* The variables of each region, and what they hold at the start.
 *
 *                 fixed offsets                     any offset
 *   single        a scalar for each offset          an array by offset
 *   dynamic       an array by object for each       an array by object and offset */
#include <assert.h>

#include "shared/frontend/c/lowering.h"

static bool is_dynamic(const Lowering *lowering, const Region *region) {
    return lowering->objects.families[region->family].is_dynamic;
}

static int64_t end_of(const Flat *flat, InitialCell cell) {
    return cell.offset + ((flat_width(flat, cell.value) + 7) / 8);
}

static unsigned first_ending_after(const Flat *flat, const GArray *initial, int64_t offset) {
    unsigned low = 0;
    unsigned high = initial->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (end_of(flat, g_array_index(initial, InitialCell, middle)) <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The bytes of an initialiser from `offset` on, least significant first. */
static Value initial_value(const Flat *flat, const GArray *initial, int64_t offset, int64_t size) {
    Number number = 0;
    SiteId object = 0;
    for (unsigned i = first_ending_after(flat, initial, offset); i < initial->len; i++) {
        InitialCell cell = g_array_index(initial, InitialCell, i);
        const Register *value = flat_register(flat, cell.value);
        if (cell.offset >= offset + size) {
            break;
        }
        if (value->site != 0 && cell.offset == offset && end_of(flat, cell) == offset + size) {
            return (Value){term_integer(value->site), integer_constant(value->constant)};
        }
        Number bits = number_wrap(value->constant, value->width, false);
        number += cell.offset < offset ? bits >> (8 * (offset - cell.offset))
                                       : bits << (8 * (cell.offset - offset));
        object = MAX(object, value->site);
    }
    return (Value){term_integer(object),
                   integer_constant(number_wrap(number, 8 * (unsigned)size, false))};
}

static void set_initial(Lowering *lowering, VariableId id, Term index, Term value) {
    if (id != NO_ID) {
        Variable *variable = program_variable(lowering->program, id);
        variable->initial = index == NULL ? value : term_store(variable->initial, index, value);
    }
}

static void initialise_cell(Lowering *lowering, const Region *region, const Slot *slot,
                            int64_t offset) {
    const GArray *initial = flat_site(lowering->flat, region->family)->initial;
    Value value = initial_value(lowering->flat, initial, offset, region->cell_size);
    Term index = region->is_array ? term_integer(offset) : NULL;
    set_initial(lowering, slot->number, index, stored_number(slot, value));
    set_initial(lowering, slot->object, index, value.object);
}

static void initialise_array(Lowering *lowering, const Region *region, const Slot *slot) {
    const GArray *initial = flat_site(lowering->flat, region->family)->initial;
    int64_t offset = 0;
    for (unsigned i = 0; i < initial->len; i++) {
        InitialCell cell = g_array_index(initial, InitialCell, i);
        offset = MAX(offset, cell.offset + 1 - region->cell_size);
        for (; offset < end_of(lowering->flat, cell); offset++) {
            if (region_has_cell(region, offset)) {
                initialise_cell(lowering, region, slot, offset);
            }
        }
    }
}

static void initialise(Lowering *lowering, const Region *region, const CellSlot *cell) {
    if (!region->starts_zero) {
        return;
    }
    Variable *number = program_variable(lowering->program, cell->slot.number);
    number->initial = term_integer(0);
    for (unsigned i = 0; i < sort_dimensions(number->sort); i++) {
        number->initial = term_filled(number->initial);
    }
    if (flat_site(lowering->flat, region->family)->initial == NULL) {
        return;
    }
    if (region->is_array) {
        initialise_array(lowering, region, &cell->slot);
    } else {
        initialise_cell(lowering, region, &cell->slot, cell->offset);
    }
}

static const char *name_of(const Lowering *lowering, const Region *region, int64_t offset) {
    const Site *site = flat_site(lowering->flat, region->family);
    if (site->type == NULL && region->name != NULL) {
        g_autoptr(GString) name = g_string_new(region->name);
        if (g_str_has_suffix(name->str, "[]")) {
            g_string_truncate(name, name->len - 2);
        }
        return g_intern_string(name->str);
    }
    if (site->name == NULL || region->is_array) {
        return site->name != NULL ? site->name : "memory";
    }
    return source_scalar((SourcePlace){.name = site->name, .type = site->type, .offset = offset})
        .name;
}

static int32_t containing_object(const Family *family, SiteId site) {
    if (!family->has_heap) {
        return OBJECT_NONE;
    }
    return family->is_dynamic ? OBJECT_INDEXED : (int32_t)site;
}

static void create_slot(Lowering *lowering, const Region *region, CellSlot *cell) {
    const Family *family = &lowering->objects.families[region->family];
    Storage storage = {.name = name_of(lowering, region, cell->offset),
                       .is_named_in_source = true,
                       .owner = family->owner,
                       .frame = NO_ID,
                       .dimensions = (unsigned)family->is_dynamic + region->is_array};
    cell->slot = new_slot(lowering, storage, 8 * (unsigned)region->cell_size,
                          region->is_signed ? READING_SIGNED : READING_UNSIGNED, &region->targets);
    initialise(lowering, region, cell);
    if (is_asked(lowering, PROPERTY_LTL)) {
        program_variable(lowering->program, cell->slot.number)->object = (int32_t)region->family;
    }
    if (cell->slot.object != NO_ID) {
        add_holder(lowering, (Holder){cell->slot.object, &region->targets,
                                      containing_object(family, region->family), false});
    }
}

static int compare_cells(const void *left, const void *right) {
    int64_t first = ((const CellSlot *)left)->offset;
    int64_t second = ((const CellSlot *)right)->offset;
    return (first > second) - (first < second);
}

static GArray *distinct_cells(const Region *region) {
    GArray *cells = g_array_new(false, true, sizeof(CellSlot));
    if (region->is_array) {
        return g_array_set_size(cells, 1);
    }
    for (unsigned i = 0; i < region->slices->len; i++) {
        Slice slice = g_array_index(region->slices, Slice, i);
        for (int64_t within = 0; within < slice.size; within += region->cell_size) {
            CellSlot cell = {.offset = slice.offsets.low + within};
            if (!g_array_binary_search(cells, &cell, compare_cells, NULL)) {
                g_array_append_val(cells, cell);
                g_array_sort(cells, compare_cells);
            }
        }
    }
    return cells;
}

void create_cells(Lowering *lowering) {
    for (RegionId id = 0; id < lowering->regions.all->len; id++) {
        const Region *region = region_at(&lowering->regions, id);
        create_terminator(lowering, id);
        GArray *cells = lowering->cells[id] = distinct_cells(region);
        for (unsigned i = 0; i < cells->len; i++) {
            create_slot(lowering, region, &g_array_index(cells, CellSlot, i));
        }
    }
}

Cell region_cell(const Lowering *lowering, RegionId id, Term object, Term offset) {
    const Region *region = region_at(&lowering->regions, id);
    Cell cell = {0};
    unsigned index = 0;
    if (is_dynamic(lowering, region)) {
        cell.indexes[cell.index_count++] = object;
    }
    if (region->is_array) {
        cell.indexes[cell.index_count++] = offset;
    } else {
        CellSlot key = {.offset = (int64_t)offset->value};
        bool is_found = g_array_binary_search(lowering->cells[id], &key, compare_cells, &index);
        assert(term_is_constant(offset) && is_found);
    }
    cell.slot = &g_array_index(lowering->cells[id], CellSlot, index).slot;
    return cell;
}

const GArray *regions_of_site(const Lowering *lowering, SiteId site) {
    static const GArray none = {NULL, 0};
    const GArray *list = lowering->regions.by_layout->pdata[lowering->objects.sites[site].layout];
    return list != NULL ? list : &none;
}
