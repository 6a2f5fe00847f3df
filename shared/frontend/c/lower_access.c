/* Loads and stores: a step for each place that the address may reach, and the checks on it. */
#include "shared/frontend/c/lowering.h"

/* A number below this, used as an address, is a member of a structure at NULL. */
enum { NULL_PAGE_SIZE = 4096 };

typedef struct {
    RegionId region;
    Term object, offset;
    Term guard;
    Term is_within, is_alive;
} Place;

static bool is_dynamic(const Lowering *lowering, SiteId site) {
    return objects_family(&lowering->objects, site)->is_dynamic;
}

GArray *destinations_of(Lowering *lowering, RegisterId address) {
    const Targets *targets = targets_of(lowering, address);
    Term object = object_of(value_of(lowering, address));
    GArray *destinations = g_array_new(false, false, sizeof(Destination));
    Destination dynamic = {
        .is_dynamic = true, .guard = term_not(term_is(object, 0)), .object = object};
    for (unsigned i = 0; i < targets->count; i = targets_next_site(targets, i)) {
        SiteId site = targets->items[i].site;
        if (!is_dynamic(lowering, site)) {
            Destination single = {site, false, term_is(object, site), term_integer(site)};
            g_array_append_val(destinations, single);
        } else if (dynamic.site == 0) {
            dynamic.site = site;
        }
    }
    if (dynamic.site != 0) {
        for (unsigned i = 0; i < destinations->len; i++) {
            Term is_single = g_array_index(destinations, Destination, i).guard;
            dynamic.guard = term_and(dynamic.guard, term_not(is_single));
        }
        g_array_append_val(destinations, dynamic);
    }
    return destinations;
}

Term bar_laundered(Lowering *lowering, RegisterId address) {
    if (!targets_of(lowering, address)->is_laundered) {
        return term_false();
    }
    Value value = as_address(value_of(lowering, address), lowering->flat->pointer_width);
    Term is_laundered = term_and(term_is(value.object, 0),
                                 term_not(term_within(value.number.term, 0, NULL_PAGE_SIZE - 1)));
    add_failure(lowering, 0, is_laundered,
                "a pointer that was computed from a number, or comes from outside the program");
    return is_laundered;
}

/* The targets of the access that belong to one destination. */
static GArray *targets_at(const Lowering *lowering, const Destination *destination) {
    const Targets *targets = targets_of(lowering, lowering->op->a);
    GArray *found = g_array_new(false, false, sizeof(Target));
    for (unsigned i = 0; i < targets->count; i++) {
        SiteId site = targets->items[i].site;
        if (destination->is_dynamic ? is_dynamic(lowering, site) : site == destination->site) {
            g_array_append_val(found, targets->items[i]);
        }
    }
    return found;
}

static bool are_all_within(const Lowering *lowering, const GArray *targets) {
    for (unsigned i = 0; i < targets->len; i++) {
        Target target = g_array_index(targets, Target, i);
        int64_t room = flat_site(lowering->flat, target.site)->size -
                       flat_access_size(lowering->flat, lowering->op);
        if (target.offsets.low < 0 || target.offsets.high > room) {
            return false;
        }
    }
    return true;
}

static bool have_one_offset(const GArray *targets) {
    for (unsigned i = 0; i < targets->len; i++) {
        Offsets offsets = g_array_index(targets, Target, i).offsets;
        if (!offsets_are_single(offsets) ||
            offsets.low != g_array_index(targets, Target, 0).offsets.low) {
            return false;
        }
    }
    return true;
}

static Place place_at(Lowering *lowering, const Destination *destination, const GArray *targets,
                      Target target) {
    int64_t size = flat_access_size(lowering->flat, lowering->op);
    Place place = {
        .region = region_of(&lowering->regions, lowering->objects.sites[target.site].layout,
                            (Slice){target.offsets, size}),
        .object = destination->object,
        .offset = value_of(lowering, lowering->op->a).number.term,
        .guard = destination->guard,
        .is_within = term_true(),
        .is_alive =
            term_is(read_record(lowering, target.site, destination->object, RECORD_HAS_ENDED), 0),
    };
    if (have_one_offset(targets)) {
        place.offset = term_integer(target.offsets.low);
    } else if (!region_at(&lowering->regions, place.region)->is_array) {
        place.guard = term_and(place.guard, term_is(place.offset, target.offsets.low));
        place.offset = term_integer(target.offsets.low);
    }
    if (!are_all_within(lowering, targets)) {
        Term room = read_record(lowering, target.site, place.object, RECORD_SIZE);
        place.is_within = term_and(term_at_most(term_integer(0), place.offset),
                                   term_at_most(term_add(place.offset, term_integer(size)), room));
    }
    return place;
}

static void add_places(Lowering *lowering, const Destination *destination, GArray *places) {
    g_autoptr(GArray) targets = targets_at(lowering, destination);
    unsigned first = places->len;
    for (unsigned i = 0; i < targets->len; i++) {
        Target target = g_array_index(targets, Target, i);
        if (!target_is_accessible(lowering->flat, lowering->op, target)) {
            continue;
        }
        Place place = place_at(lowering, destination, targets, target);
        unsigned same = first;
        while (same < places->len && g_array_index(places, Place, same).offset != place.offset) {
            same++;
        }
        if (same == places->len) {
            g_array_append_val(places, place);
        }
    }
}

static void add_dereference_failure(Lowering *lowering, Term guard, const char *cause) {
    const Op *op = lowering->op;
    const char *verb = op->kind == OP_LOAD ? "read" : "write";
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "a %s ", verb);
    if (op->text != NULL) {
        g_string_append_printf(message, "of '%s' ", op->text);
    } else if (op->model != NULL) {
        g_string_append_printf(message, "by %s ", op->model);
    }
    g_string_append(message, cause);
    add_failure(lowering, PROPERTY_VALID_DEREF, guard, message->str);
}

/* Returns the condition that the object is one that the program declares without a size. */
static Term bar_unsized(Lowering *lowering) {
    const Targets *targets = targets_of(lowering, lowering->op->a);
    Term is_unsized = term_false();
    for (unsigned i = 0; i < targets->count; i = targets_next_site(targets, i)) {
        const Site *site = flat_site(lowering->flat, targets->items[i].site);
        if (site->is_external && site->size == 0) {
            is_unsized = term_or(is_unsized, term_is(object_of(value_of(lowering, lowering->op->a)),
                                                     targets->items[i].site));
        }
    }
    add_failure(lowering, 0, is_unsized, "an object whose definition and size are not given");
    return is_unsized;
}

static void mark_if_nowhere(Lowering *lowering, const GArray *places) {
    Term is_nowhere = term_true();
    for (unsigned i = 0; i < places->len && is_asked(lowering, PROPERTY_LTL); i++) {
        is_nowhere = term_and(is_nowhere, term_not(g_array_index(places, Place, i).guard));
    }
    mark_undefined(lowering, is_nowhere);
}

static void check_dereference(Lowering *lowering, const GArray *places) {
    Term is_laundered = bar_laundered(lowering, lowering->op->a);
    Term has_no_object = term_is(object_of(value_of(lowering, lowering->op->a)), 0);
    if (!is_asked(lowering, PROPERTY_VALID_DEREF)) {
        /* No run gets past such an access, so a TRUE would say nothing of the code behind it. */
        add_failure(lowering, 0, places->len == 0 ? term_not(has_no_object) : term_false(),
                    "an access that is never valid (see --property valid-memsafety)");
        mark_if_nowhere(lowering, places);
        return;
    }
    Term is_within = bar_unsized(lowering);
    Term has_ended = term_false();
    for (unsigned i = 0; i < places->len; i++) {
        const Place *place = &g_array_index(places, Place, i);
        is_within = term_or(is_within, term_and(place->guard, place->is_within));
        has_ended = term_or(has_ended, term_and(place->guard, term_not(place->is_alive)));
    }
    add_dereference_failure(lowering, term_and(has_no_object, term_not(is_laundered)),
                            "goes through a null or uninitialised pointer");
    add_dereference_failure(lowering, has_ended,
                            "comes after the object was freed or left its scope");
    add_dereference_failure(lowering, term_not(term_or(has_no_object, is_within)),
                            lowering->op->kind == OP_LOAD
                                ? "lies outside the object"
                                : "lies outside the object, or the object is read-only");
}

static void check_race(Lowering *lowering, const Place *place, Term guard, Term defined) {
    const Op *op = lowering->op;
    const Region *region = region_at(&lowering->regions, place->region);
    const Site *site = flat_site(lowering->flat, region->family);
    const Family *family = &lowering->objects.families[region->family];
    /* The library's sections race only with what happens outside them, which includes free. */
    bool can_race = region->is_checked || (family->has_heap && family->can_outlive);
    if (!is_asked(lowering, PROPERTY_NO_DATA_RACE) || !can_race || family->owner != NO_ID) {
        return;
    }
    Access access = {.region = op->is_library_state || op->is_exclusive
                                   ? lock_region(lowering, place->region)
                                   : place->region,
                     .object = place->object,
                     .offset = place->offset,
                     .size = term_integer(flat_access_size(lowering->flat, op)),
                     .is_write = op->kind == OP_STORE || op->is_exclusive,
                     .is_atomic = op->is_atomic};
    add_probe(lowering, (Step){.kind = STEP_ACCESS,
                               .guard = guard,
                               .defined = defined,
                               .access = access,
                               .message = op->text != NULL ? op->text : site->name});
}

static Cell piece_at(const Lowering *lowering, const Place *place, int64_t within) {
    return region_cell(lowering, place->region, place->object,
                       term_add(place->offset, term_integer(within)));
}

/* Each piece of an address has the whole object, and its own bytes of the offset. */
static Value read_place(Lowering *lowering, const Place *place, Term guard) {
    int64_t size = flat_access_size(lowering->flat, lowering->op);
    int64_t cell_size = region_at(&lowering->regions, place->region)->cell_size;
    Value value = read_cell(lowering, piece_at(lowering, place, 0));
    if (size == cell_size) {
        return with_terminator(lowering, place->region, place->object, place->offset, value);
    }
    Term sum = term_integer(0);
    Term is_whole = term_true();
    for (int64_t within = 0; within < size; within += cell_size) {
        Value piece = read_cell(lowering, piece_at(lowering, place, within));
        Term bytes = integer_read(piece.number, 8 * (unsigned)cell_size, false).term;
        sum = term_add(sum, term_scale(number_power_of_two(8 * (unsigned)within), bytes));
        is_whole = term_and(is_whole, term_equal(object_of(piece), object_of(value)));
    }
    add_failure(lowering, 0, term_and(guard, term_not(is_whole)),
                "a value that is partly a pointer and partly something else");
    return (Value){value.object, integer_of_type(sum, 8 * (unsigned)size, false)};
}

static void write_place(Lowering *lowering, const Place *place, Value value) {
    int64_t size = flat_access_size(lowering->flat, lowering->op);
    int64_t cell_size = region_at(&lowering->regions, place->region)->cell_size;
    for (int64_t within = 0; within < size; within += cell_size) {
        Value piece = value;
        if (size != cell_size) {
            Term rest = term_div(value.number.term,
                                 term_integer(number_power_of_two(8 * (unsigned)within)));
            piece.number = integer_read(address_offset(rest), 8 * (unsigned)cell_size, false);
        }
        write_cell(lowering, piece_at(lowering, place, within), piece);
    }
}

/* For liveness a signed integer has no bounds, but a region that is not signed would wrap it. */
static void bar_outgrown(Lowering *lowering, const Place *place, Term guard, unsigned width) {
    const Region *region = region_at(&lowering->regions, place->region);
    Reading reading = lowering->op->reading;
    Value value = value_of(lowering, lowering->op->b);
    bool is_mixed = region->has_pieces || region->targets.count > 0;
    bool may_be_signed = reading == READING_SIGNED || (reading == READING_UNKNOWN && is_mixed);
    if (is_asked(lowering, PROPERTIES_LIVENESS) && !region->is_signed && may_be_signed) {
        add_failure(lowering, 0, term_and(guard, integer_has_outgrown(value.number, width)),
                    "a signed integer that outgrows its type, in memory that is also used as "
                    "another type");
    }
}

/* The pieces that remain of a pointer would seem to keep its block reachable. */
static void bar_torn_pointer(Lowering *lowering, const Place *place, Term guard, unsigned width) {
    const Region *region = region_at(&lowering->regions, place->region);
    if (lowering->op->text != NULL && width < lowering->flat->pointer_width &&
        may_hold_block(lowering, &region->targets)) {
        Term old = object_of(read_cell(lowering, piece_at(lowering, place, 0)));
        Term is_replaced =
            term_not(term_equal(old, object_of(value_of(lowering, lowering->op->b))));
        add_failure(
            lowering, 0,
            term_and(term_and(guard, is_replaced), is_live_block(lowering, &region->targets, old)),
            "overwriting part of a pointer to a block");
    }
}

/* A temporary that fits what any of the places holds. */
static Value new_result(Lowering *lowering, const GArray *places) {
    unsigned width = flat_width(lowering->flat, lowering->op->result);
    Integer range = {NULL, 0, 0};
    for (unsigned i = 0; i < places->len; i++) {
        const Region *region =
            region_at(&lowering->regions, g_array_index(places, Place, i).region);
        Integer type = integer_of_type(NULL, width, region->is_signed);
        range = (Integer){NULL, MIN(range.low, type.low), MAX(range.high, type.high)};
    }
    return new_temporary(lowering, range, width, targets_of(lowering, lowering->op->result));
}

static void access_place(Lowering *lowering, const Place *place, bool is_only, LocationId next) {
    const Op *op = lowering->op;
    unsigned width = 8 * flat_access_size(lowering->flat, op);
    Term is_valid = term_and(place->is_within, place->is_alive);
    Term guard = is_only ? term_true() : place->guard;
    Term defined = is_only ? term_and(place->guard, is_valid) : is_valid;
    Value address = {place->object, address_offset(place->offset)};
    check_race(lowering, place, guard, defined);
    if (op->kind == OP_LOAD) {
        Value value = read_place(lowering, place, term_and(guard, defined));
        check_order(lowering, place->region, address, term_and(guard, defined), &value);
        assign_temporary(lowering, lowering->values[op->result], value, width);
        if (!op->is_library_code) {
            add_note(lowering, (Note){0});
        }
    } else {
        check_order(lowering, place->region, address, term_and(guard, defined), NULL);
        bar_torn_pointer(lowering, place, term_and(guard, defined), width);
        bar_outgrown(lowering, place, term_and(guard, defined), width);
        note_value(lowering, value_of(lowering, op->b), width, op->reading);
        write_place(lowering, place, value_of(lowering, op->b));
        follow_terminator(lowering, place->region, place->object, place->offset);
    }
    add_move(lowering, next, guard, defined);
}

void lower_access(Lowering *lowering) {
    g_autoptr(GArray) destinations = destinations_of(lowering, lowering->op->a);
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(Place));
    for (unsigned i = 0; i < destinations->len; i++) {
        add_places(lowering, &g_array_index(destinations, Destination, i), places);
    }
    check_dereference(lowering, places);
    if (lowering->op->kind == OP_LOAD) {
        lowering->values[lowering->op->result] = new_result(lowering, places);
    }
    LocationId next = new_location(lowering, LOCATION_PLAIN);
    for (unsigned i = 0; i < places->len; i++) {
        access_place(lowering, &g_array_index(places, Place, i), places->len == 1, next);
    }
    lowering->here = next;
}
