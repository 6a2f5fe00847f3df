/* How objects begin and end. */
#include "shared/frontend/c/lowering.h"

static const Family *family_of(const Lowering *lowering, SiteId site) {
    return objects_family(&lowering->objects, site);
}

static Number address_space(const Lowering *lowering) {
    return number_power_of_two(lowering->flat->pointer_width);
}

/* The value of a record that needs no variable, else NULL. */
static Term fixed_record(const Lowering *lowering, const Family *family, Record record) {
    switch (record) {
    case RECORD_SIZE: return family->size == SIZE_UNKNOWN ? NULL : term_integer(family->size);
    case RECORD_HAS_ENDED: return family->can_outlive ? NULL : term_integer(0);
    default:
        if (family->has_heap &&
            (family->has_other || is_asked(lowering, PROPERTY_VALID_MEMTRACK))) {
            return NULL;
        }
        return term_integer(family->has_heap);
    }
}

static VariableId record_variable(Lowering *lowering, SiteId site, Record record) {
    static const char *const names[RECORD_COUNT] = {"size", "has ended", "is on the heap"};
    const Family *family = family_of(lowering, site);
    SiteId first = lowering->objects.sites[site].family;
    VariableId *id = &lowering->records[((size_t)first * RECORD_COUNT) + record];
    if (*id != NO_ID) {
        return *id;
    }
    const char *object = flat_site(lowering->flat, first)->name;
    g_autofree char *name = g_strdup_printf("%s(%s)", names[record], object != NULL ? object : "");
    Storage storage = {name, false, family->owner, NO_ID, family->is_dynamic};
    *id =
        new_integer(lowering, storage, 0, record == RECORD_SIZE ? address_space(lowering) - 1 : 1);
    Variable *variable = program_variable(lowering->program, *id);
    variable->initial = family->is_dynamic ? term_filled(term_integer(0)) : term_integer(0);
    if (record == RECORD_IS_ON_HEAP && is_asked(lowering, PROPERTY_VALID_MEMTRACK)) {
        variable->role = ROLE_LIVE_BLOCK;
        variable->object = family->is_dynamic ? OBJECT_INDEXED : (int32_t)site;
    }
    return *id;
}

Term read_record(Lowering *lowering, SiteId site, Term object, Record record) {
    Term term = fixed_record(lowering, family_of(lowering, site), record);
    if (term != NULL) {
        return term;
    }
    term = program_term(lowering->program, record_variable(lowering, site, record));
    return family_of(lowering, site)->is_dynamic ? term_select(term, object) : term;
}

static void write_record(Lowering *lowering, SiteId site, Term object, Record record, Term value) {
    const Family *family = family_of(lowering, site);
    if (fixed_record(lowering, family, record) == NULL) {
        assign_at(lowering, record_variable(lowering, site, record), &object, family->is_dynamic,
                  value);
    }
}

Term object_of_site(Lowering *lowering, SiteId id) {
    if (!family_of(lowering, id)->is_dynamic) {
        return term_integer(id);
    }
    if (lowering->latest[id] == NO_ID) {
        const Site *site = flat_site(lowering->flat, id);
        g_autofree char *name = g_strconcat("&", site->name != NULL ? site->name : "tmp", NULL);
        Storage storage = {name, false, flat_frame(lowering->flat, site->frame)->thread,
                           site->frame, 0};
        lowering->latest[id] = new_integer(lowering, storage, 0, NUMBER_MAX);
        program_variable(lowering->program, lowering->latest[id])->initial = term_integer(0);
        /* Its cells share their arrays with the heap's, so only a pointer makes them reachable. */
        if (family_of(lowering, id)->has_heap && is_asked(lowering, PROPERTY_VALID_MEMTRACK)) {
            add_holder(lowering, (Holder){lowering->latest[id], NULL, OBJECT_NONE, false});
        }
    }
    return program_term(lowering->program, lowering->latest[id]);
}

Term live_block_count(Lowering *lowering) {
    if (lowering->block_count == NO_ID) {
        Storage storage = {.name = "live blocks", .owner = NO_ID, .frame = NO_ID};
        lowering->block_count = new_integer(lowering, storage, 0, NUMBER_MAX);
        program_variable(lowering->program, lowering->block_count)->initial = term_integer(0);
    }
    return program_term(lowering->program, lowering->block_count);
}

static void count_blocks(Lowering *lowering, int change) {
    if (is_asked(lowering, PROPERTY_VALID_MEMCLEANUP)) {
        Term count = live_block_count(lowering);
        assign(lowering, lowering->block_count, term_add(count, term_integer(change)));
    }
}

typedef void (*CellVisitor)(Lowering *lowering, const Region *region, const Slot *slot, SiteId site,
                            Term object);

static void visit_cells(Lowering *lowering, SiteId site, Term object, CellVisitor visit) {
    const GArray *regions = regions_of_site(lowering, site);
    for (unsigned i = 0; i < regions->len; i++) {
        RegionId id = g_array_index(regions, RegionId, i);
        for (unsigned j = 0; j < lowering->cells[id]->len; j++) {
            visit(lowering, region_at(&lowering->regions, id),
                  &g_array_index(lowering->cells[id], CellSlot, j).slot, site, object);
        }
    }
}

static void clear(Lowering *lowering, const Region *region, VariableId variable, Term object) {
    Term zero = region->is_array ? term_filled(term_integer(0)) : term_integer(0);
    assign_at(lowering, variable, &object, lowering->objects.families[region->family].is_dynamic,
              zero);
}

/* A fresh object finds arbitrary cells; one that takes over its number finds used ones. */
static void prepare_cell(Lowering *lowering, const Region *region, const Slot *slot, SiteId site,
                         Term object) {
    bool is_renewed = lowering->objects.sites[site].is_renewed;
    if (region->starts_zero || flat_site(lowering->flat, site)->is_zeroed) {
        if (is_renewed || !region->starts_zero) {
            clear(lowering, region, slot->number, object);
        }
    } else if (is_renewed) {
        Integer type = integer_of_type(NULL, slot->width, region->is_signed);
        assign(lowering, slot->number,
               new_input(lowering, VARIABLE_INPUT, type.low, type.high, region->is_array));
    }
    if (is_renewed && slot->object != NO_ID) {
        clear(lowering, region, slot->object, object);
    }
}

static Term new_object(Lowering *lowering, const Op *op) {
    if (!family_of(lowering, op->site)->is_dynamic) {
        return term_integer(op->site);
    }
    Term object = new_input(lowering, VARIABLE_FRESH, FIRST_FRESH, NUMBER_MAX, 0);
    if (op->result == 0) {
        assign(lowering, object_of_site(lowering, op->site)->symbol.variable, object);
    }
    return object;
}

void lower_allocate(Lowering *lowering) {
    const Op *op = lowering->op;
    unsigned width = lowering->flat->pointer_width;
    Term size = integer_read(number_of(lowering, op->a), width, false).term;
    Term object = new_object(lowering, op);
    write_record(lowering, op->site, object, RECORD_SIZE, size);
    if (flat_site(lowering->flat, op->site)->kind == SITE_HEAP) {
        write_record(lowering, op->site, object, RECORD_IS_ON_HEAP, term_integer(1));
        count_blocks(lowering, 1);
    }
    visit_cells(lowering, op->site, object, prepare_cell);
    if (lowering->objects.sites[op->site].is_renewed) {
        forget_terminators(lowering, op->site, object);
    }
    if (op->result != 0) {
        const Targets *targets = targets_of(lowering, op->result);
        Value address = {object, integer_constant(0)};
        if (!term_is_constant(object) || may_hold_block(lowering, targets)) {
            Value kept = new_temporary(lowering, address.number, width, targets);
            assign(lowering, kept.object->symbol.variable, object);
            address.object = kept.object;
        }
        lowering->values[op->result] = address;
    }
    advance(lowering, NULL, NULL);
}

static void drop_cell(Lowering *lowering, const Region *region, const Slot *slot, SiteId site,
                      Term object) {
    if (slot->object == NO_ID || !may_hold_block(lowering, slot->targets)) {
        return;
    }
    Term old = program_term(lowering->program, slot->object);
    old = family_of(lowering, site)->is_dynamic ? term_select(old, object) : old;
    drop_pointer(lowering, region->is_array ? NULL : old, slot->targets);
    clear(lowering, region, slot->object, object);
}

void drop_contents(Lowering *lowering, SiteId site) {
    visit_cells(lowering, site, object_of_site(lowering, site), drop_cell);
}

void release(Lowering *lowering, SiteId site) {
    write_record(lowering, site, object_of_site(lowering, site), RECORD_HAS_ENDED, term_integer(1));
    drop_contents(lowering, site);
}

/* The analysis may mix up a lock with pointers beside it, but no run may use a lock as a pointer.
 */
uint32_t lock_region(const Lowering *lowering, RegionId id) {
    const Region *region = region_at(&lowering->regions, id);
    bool is_apart = region->has_locks && !region->has_plain_bytes;
    return is_apart ? lowering->regions.all->len + lowering->flat->sites->len + id : id;
}

static void add_race_of_free(Lowering *lowering, uint32_t region, Term object, Term guard) {
    Access access = {region, object, term_integer(0), term_integer(address_space(lowering)),
                     .is_write = true};
    add_probe(lowering, (Step){.kind = STEP_ACCESS,
                               .guard = guard,
                               .access = access,
                               .message = "a block that is being freed"});
}

/* Freeing writes the whole block, so it races with any access to it. A block that nothing accesses
 * gets a region number of its own, for two frees to meet in. */
static void check_races_of_free(Lowering *lowering, SiteId site, Term object, Term guard,
                                GHashTable *checked) {
    const GArray *regions = regions_of_site(lowering, site);
    if (regions->len == 0) {
        add_race_of_free(lowering,
                         lowering->regions.all->len + lowering->objects.sites[site].family, object,
                         guard);
    }
    for (unsigned i = 0; i < regions->len; i++) {
        RegionId id = g_array_index(regions, RegionId, i);
        if (g_hash_table_add(checked, GUINT_TO_POINTER(id))) {
            add_race_of_free(lowering, id, object, guard);
            if (lock_region(lowering, id) != id) {
                add_race_of_free(lowering, lock_region(lowering, id), object, guard);
            }
        }
    }
}

static void free_contents(Lowering *lowering, const Destination *destination, Term guard) {
    const Targets *targets = targets_of(lowering, lowering->op->a);
    SiteId family = lowering->objects.sites[destination->site].family;
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < targets->count; i = targets_next_site(targets, i)) {
        SiteId site = targets->items[i].site;
        if (lowering->objects.sites[site].family != family) {
            continue;
        }
        if (is_asked(lowering, PROPERTY_NO_DATA_RACE) &&
            family_of(lowering, site)->owner == NO_ID) {
            check_races_of_free(lowering, site, destination->object, guard, checked);
        }
        visit_cells(lowering, site, destination->object, drop_cell);
    }
}

/* Returns the condition under which the block can be freed. */
static Term free_at(Lowering *lowering, const Destination *destination, Term offset,
                    LocationId next) {
    SiteId site = destination->site;
    Term object = destination->object;
    Term conditions[] = {term_is(offset, 0),
                         term_is(read_record(lowering, site, object, RECORD_IS_ON_HEAP), 1),
                         term_is(read_record(lowering, site, object, RECORD_HAS_ENDED), 0)};
    Term is_valid = term_all(G_N_ELEMENTS(conditions), conditions);
    if (!term_is_false(is_valid)) {
        write_record(lowering, site, object, RECORD_HAS_ENDED, term_integer(1));
        write_record(lowering, site, object, RECORD_IS_ON_HEAP, term_integer(0));
        count_blocks(lowering, -1);
        free_contents(lowering, destination, term_and(destination->guard, is_valid));
        add_move(lowering, next, destination->guard, is_valid);
    }
    return term_and(destination->guard, is_valid);
}

void lower_free(Lowering *lowering) {
    RegisterId block = lowering->op->a;
    Value address = as_address(value_of(lowering, block), lowering->flat->pointer_width);
    g_autoptr(GArray) destinations = destinations_of(lowering, block);
    LocationId next = new_location(lowering, LOCATION_PLAIN);
    Term is_null = term_and(term_is(address.object, 0), term_is(address.number.term, 0));
    Term is_harmless = term_or(is_null, bar_laundered(lowering, block));
    add_move(lowering, next, is_null, NULL);
    for (unsigned i = 0; i < destinations->len; i++) {
        const Destination *destination = &g_array_index(destinations, Destination, i);
        is_harmless =
            term_or(is_harmless, free_at(lowering, destination, address.number.term, next));
    }
    add_failure(lowering, PROPERTY_VALID_FREE, term_not(is_harmless),
                "what is freed is not the start of a block on the heap, or was freed before");
    lowering->here = next;
}

void lower_size(Lowering *lowering) {
    unsigned width = lowering->flat->pointer_width;
    g_autoptr(GArray) destinations = destinations_of(lowering, lowering->op->a);
    Integer size = integer_of_type(term_integer(0), width, false);
    for (unsigned i = 0; i < destinations->len; i++) {
        const Destination *at = &g_array_index(destinations, Destination, i);
        size.term = term_choice(at->guard, read_record(lowering, at->site, at->object, RECORD_SIZE),
                                size.term);
    }
    lowering->values[lowering->op->result] = new_temporary(lowering, size, width, NULL);
    assign_temporary(lowering, lowering->values[lowering->op->result], (Value){NULL, size}, width);
    advance(lowering, NULL, NULL);
}
