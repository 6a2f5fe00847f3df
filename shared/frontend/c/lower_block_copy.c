/* What realloc does with the contents. Both blocks are dynamic and share their variables. A cell is
 * kept if it lies within both sizes; any other is uninitialised, and so holds no pointer. */
#include "shared/frontend/c/lowering.h"

typedef struct {
    SiteId site;
    Term to, from;
    Term new_size, old_size;
    Term kept_size; /* the lesser */
} BlockCopy;

static Value uninitialised(Lowering *lowering, const Region *region) {
    if (region->is_library_state) {
        return (Value){NULL, integer_constant(0)};
    }
    Integer any = integer_of_type(NULL, 8 * (unsigned)region->cell_size, region->is_signed);
    any.term = new_input(lowering, VARIABLE_INPUT, any.low, any.high, 0);
    return (Value){NULL, any};
}

static void copy_variable(Lowering *lowering, const BlockCopy *copy, VariableId variable,
                          Term is_copied, Term otherwise) {
    if (variable != NO_ID) {
        Term old = term_select(program_term(lowering->program, variable), copy->from);
        assign_at(lowering, variable, &copy->to, 1,
                  is_copied == NULL ? old : term_choice(is_copied, old, otherwise));
    }
}

static void copy_region(Lowering *lowering, const BlockCopy *copy, RegionId id) {
    const Region *region = region_at(&lowering->regions, id);
    for (unsigned i = 0; i < lowering->cells[id]->len; i++) {
        const CellSlot *cell = &g_array_index(lowering->cells[id], CellSlot, i);
        Term end = term_integer(cell->offset + region->cell_size);
        Term is_copied = region->is_array ? NULL : term_at_most(end, copy->kept_size);
        copy_variable(lowering, copy, cell->slot.number, is_copied,
                      region->is_array ? NULL : uninitialised(lowering, region).number.term);
        copy_variable(lowering, copy, cell->slot.object, is_copied, term_integer(0));
    }
}

static int64_t cell_distance(const Region *region) {
    Number distance = region->cell_size;
    for (unsigned i = 0; i < region->slices->len; i++) {
        Offsets offsets = g_array_index(region->slices, Slice, i).offsets;
        distance = number_gcd(distance, number_gcd(offsets.low, offsets.stride));
    }
    return (int64_t)distance;
}

static Term greater_of(Term first, Term second) {
    return term_choice(term_less(first, second), second, first);
}

/* An array was copied whole. This overwrites the cells that are not kept, up to offset `end`. */
static void scramble_tail(Lowering *lowering, const BlockCopy *copy, RegionId id, Term end) {
    const Region *region = region_at(&lowering->regions, id);
    Term distance = term_integer(cell_distance(region));
    Term offset = new_temporary(lowering, (Integer){NULL, 0, NUMBER_MAX}, 1, NULL).number.term;
    Term first = term_add(copy->kept_size, term_integer(1 - region->cell_size));
    Term padding = term_mod(term_scale(-1, first), distance);
    assign(lowering, offset->symbol.variable,
           greater_of(term_add(first, padding), term_integer(0)));
    advance(lowering, NULL, NULL);
    write_cell(lowering, region_cell(lowering, id, copy->to, offset),
               uninitialised(lowering, region));
    assign(lowering, offset->symbol.variable, term_add(offset, distance));
    LocationId head = lowering->here;
    advance(lowering, term_less(offset, end), NULL);
    add_move(lowering, head, NULL, NULL);
    lowering->here = head;
    advance(lowering, term_at_most(end, offset), NULL);
}

/* Whether the contents may stem from calloc, through any number of copies. */
static bool may_be_zeroed(const Lowering *lowering, SiteId site) {
    const SiteUse *uses = lowering->objects.sites;
    for (SiteId other = 1; other < lowering->flat->sites->len; other++) {
        if (uses[other].layout == uses[site].layout &&
            flat_site(lowering->flat, other)->is_zeroed) {
            return true;
        }
    }
    return false;
}

void lower_block_copy(Lowering *lowering) {
    const Op *op = lowering->op;
    BlockCopy copy = {.site = targets_of(lowering, op->a)->items[0].site,
                      .to = object_of(value_of(lowering, op->a)),
                      .from = object_of(value_of(lowering, op->b))};
    if (!objects_family(&lowering->objects, copy.site)->is_dynamic || term_is_constant(copy.from)) {
        return; /* the old block is not on the heap, so freeing it will fail */
    }
    copy.new_size = read_record(lowering, copy.site, copy.to, RECORD_SIZE);
    copy.old_size = read_record(lowering, copy.site, copy.from, RECORD_SIZE);
    Term grows = term_less(copy.old_size, copy.new_size);
    copy.kept_size = term_choice(grows, copy.old_size, copy.new_size);
    const GArray *regions = regions_of_site(lowering, copy.site);
    for (unsigned i = 0; i < regions->len; i++) {
        copy_region(lowering, &copy, g_array_index(regions, RegionId, i));
    }
    advance(lowering, NULL, NULL);
    for (unsigned i = 0; i < regions->len; i++) {
        RegionId id = g_array_index(regions, RegionId, i);
        const Region *region = region_at(&lowering->regions, id);
        if (region->is_array) {
            /* Beyond its end an array is uninitialised already, unless calloc has zeroed it all. */
            bool has_zeros = !region->is_library_state && may_be_zeroed(lowering, copy.site);
            scramble_tail(lowering, &copy, id,
                          has_zeros ? greater_of(copy.old_size, copy.new_size) : copy.old_size);
        }
    }
}
