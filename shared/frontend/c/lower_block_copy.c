/* What realloc does with the contents. Both blocks are dynamic and share their variables. */
#include "shared/frontend/c/lowering.h"

typedef struct {
    SiteId site;
    Term to, from;
    Term new_size, old_size;
} BlockCopy;

static Value any_number(Lowering *lowering, const Region *region) {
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
        bool is_whole = region->is_array || region->is_library_state;
        Term is_copied = is_whole ? NULL : term_less(term_integer(cell->offset), copy->old_size);
        copy_variable(lowering, copy, cell->slot.number, is_copied,
                      is_whole ? NULL : any_number(lowering, region).number.term);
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

/* An array from calloc is zero beyond its end too, but the part that realloc adds is not. */
static void scramble_tail(Lowering *lowering, const BlockCopy *copy, RegionId id) {
    const Region *region = region_at(&lowering->regions, id);
    Term distance = term_integer(cell_distance(region));
    Term offset = new_temporary(lowering, (Integer){NULL, 0, NUMBER_MAX}, 1, NULL).number.term;
    Term padding = term_mod(term_scale(-1, copy->old_size), distance);
    assign(lowering, offset->symbol.variable, term_add(copy->old_size, padding));
    advance(lowering, NULL, NULL);
    write_cell(lowering, region_cell(lowering, id, copy->to, offset), any_number(lowering, region));
    assign(lowering, offset->symbol.variable, term_add(offset, distance));
    LocationId head = lowering->here;
    advance(lowering, term_less(offset, copy->new_size), NULL);
    add_move(lowering, head, NULL, NULL);
    lowering->here = head;
    advance(lowering, term_at_most(copy->new_size, offset), NULL);
}

static bool may_be_zeroed(const Lowering *lowering, RegisterId block) {
    const Targets *targets = targets_of(lowering, block);
    for (unsigned i = 0; i < targets->count; i++) {
        if (flat_site(lowering->flat, targets->items[i].site)->is_zeroed) {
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
    const GArray *regions = regions_of_site(lowering, copy.site);
    for (unsigned i = 0; i < regions->len; i++) {
        copy_region(lowering, &copy, g_array_index(regions, RegionId, i));
    }
    advance(lowering, NULL, NULL);
    for (unsigned i = 0; i < regions->len && may_be_zeroed(lowering, op->b); i++) {
        RegionId id = g_array_index(regions, RegionId, i);
        const Region *region = region_at(&lowering->regions, id);
        if (region->is_array && !region->is_library_state) {
            scramble_tail(lowering, &copy, id);
        }
    }
}
