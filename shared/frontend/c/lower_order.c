/* Probes that bar TRUE where a proof would rest on the order of weak atomics. An access of that
 * kind first announces itself in shared variables, for one step; another thread that is about to
 * make a conflicting access then fails. docs/memory-orders.md says why that is enough. */
#include "shared/frontend/c/lowering.h"

typedef void (*RegionVisitor)(Lowering *lowering, const Op *access, RegionId region);

static void visit_regions(Lowering *lowering, const Op *access, RegionVisitor visit) {
    const Targets *targets = targets_of(lowering, access->a);
    for (unsigned i = 0; i < targets->count; i++) {
        Target target = targets->items[i];
        if (target_is_accessible(lowering->flat, access, target) &&
            objects_family(&lowering->objects, target.site)->owner == NO_ID) {
            Slice slice = {target.offsets, flat_access_size(lowering->flat, access)};
            visit(
                lowering, access,
                region_of(&lowering->regions, lowering->objects.sites[target.site].layout, slice));
        }
    }
}

static unsigned possible_uses(const Flat *flat, const Op *access) {
    return access->use != 0 && flat_is_number(flat, access->use)
               ? 1U << (unsigned)flat_register(flat, access->use)->constant
               : UINT_MAX;
}

static void note_strength(Lowering *lowering, const Op *access, RegionId region) {
    RegionOrder *order = &lowering->orders.regions[region];
    order->has_atomics = true;

    order->position = order->least == STRENGTH_FULL ? access->position : order->position;
    order->weak_uses |=
        access->strength == STRENGTH_FULL ? 0 : possible_uses(lowering->flat, access);
    order->least = MAX(order->least, access->strength);
}

/* A call that fails, only looks, or cancels lets one thread learn of another's step without
 * synchronising, and so does the monotonic clock unless main alone reads it. A wait for a condition
 * takes its mutex again even if it fails. */
static bool peeks(const Flat *flat, const Op *op) {
    if (op->kind != OP_LOAD || op->model == NULL) {
        return false;
    }
    if (g_str_equal(op->model, "clock_gettime")) {
        return flat_frame(flat, op->frame)->thread != 0;
    }
    return op->is_library_state &&
           g_regex_match_simple("_try|timed.*lock|sem_timed|getvalue|pthread_cancel", op->model, 0,
                                0);
}

static bool has_peeks(const Flat *flat) {
    for (uint32_t i = 0; i < flat->ops->len; i++) {
        if (peeks(flat, flat_op(flat, i))) {
            return true;
        }
    }
    return false;
}

static Position first_weak_access(const Lowering *lowering) {
    for (RegionId id = 0; id < lowering->regions.all->len; id++) {
        if (lowering->orders.regions[id].least != STRENGTH_FULL) {
            return lowering->orders.regions[id].position;
        }
    }
    return (Position){0};
}

static bool is_one_cell(const Lowering *lowering, RegionId id) {
    const Region *region = region_at(&lowering->regions, id);
    return region->slices->len == 1 && !region->is_array &&
           !lowering->objects.families[region->family].is_dynamic;
}

static RegionId find_signal(const Lowering *lowering) {
    RegionId signal = NO_ID;
    for (RegionId id = 0; id < lowering->regions.all->len && signal == NO_ID; id++) {
        const RegionOrder *order = &lowering->orders.regions[id];
        signal = order->least == STRENGTH_PAIRS && is_one_cell(lowering, id) ? id : NO_ID;
    }
    bool is_allowed = is_asked(lowering, PROPERTY_NO_DATA_RACE) && !lowering->flat->has_sections;
    return is_allowed ? signal : NO_ID;
}

static VariableId new_ghost(Lowering *lowering, const char *name, Number low, Number high) {
    VariableId id = new_integer(lowering, (Storage){name, false, NO_ID, NO_ID, 0}, low, high);
    program_variable(lowering->program, id)->initial = term_integer(0);
    return id;
}

void survey_orders(Lowering *lowering) {
    const Flat *flat = lowering->flat;
    Orders *orders = &lowering->orders;
    if (!flat->checks_orders || flat->weak_order.line == 0 || flat->threads->len == 1) {
        return;
    }
    orders->regions = g_new0(RegionOrder, lowering->regions.all->len + 1);
    for (uint32_t i = 0; i < flat->ops->len; i++) {
        const Op *op = flat_op(flat, i);
        if ((op->kind == OP_LOAD || op->kind == OP_STORE) && op->is_atomic && !op->is_poll) {
            visit_regions(lowering, op, note_strength);
        }
    }
    if (has_peeks(flat)) {
        lowering->program->weak_order = first_weak_access(lowering);
        g_clear_pointer(&orders->regions, g_free);
        return;
    }
    orders->signal = find_signal(lowering);
    orders->count = new_ghost(lowering, "announcements", 0, NUMBER_MAX);
    program_variable(lowering->program, orders->count)->counts_others = true;
    orders->use = new_ghost(lowering, "announced use", USE_NONE, USE_UNLOCK);
    orders->object = new_ghost(lowering, "announced object", 0, NUMBER_MAX);
    orders->start = new_ghost(lowering, "announced start", NUMBER_MIN, NUMBER_MAX);
    orders->size = new_ghost(lowering, "announced size", 0, MAX_INTEGER_WIDTH / 8);
}

/* Beside a signal, even seq_cst accesses must be ordered. */
static bool is_watched(const Orders *orders, RegionId id) {
    return orders->regions != NULL && id != orders->signal &&
           (orders->signal == NO_ID ? orders->regions[id].least != STRENGTH_FULL
                                    : orders->regions[id].has_atomics);
}

static void note_watched(Lowering *lowering, const Op *access, RegionId region) {
    (void)access;
    lowering->orders.is_heard |= is_watched(&lowering->orders, region);
}

static void set_announcement(Lowering *lowering, Term use, Value address, Number size) {
    assign(lowering, lowering->orders.use, use);
    assign(lowering, lowering->orders.object, object_of(address));
    assign(lowering, lowering->orders.start, address.number.term);
    assign(lowering, lowering->orders.size, term_integer(size));
}

static void announce(Lowering *lowering, const Op *access) {
    VariableId counter = lowering->orders.count;
    Term count = program_term(lowering->program, counter);
    assign(lowering, counter, term_add(count, term_integer(1)));
    set_announcement(lowering, value_of(lowering, lowering->op->b).number.term,
                     value_of(lowering, access->a), flat_access_size(lowering->flat, access));
    advance(lowering, NULL, NULL);
    assign(lowering, counter, term_add(count, term_integer(-1)));
    set_announcement(lowering, term_integer(USE_NONE), (Value){NULL, integer_constant(0)}, 0);
    advance(lowering, NULL, NULL);
}

/* Whether two uses of one cell may be next to each other. `is_free` is what a take finds. */
static Term commute(Term announced, Term use, Term is_free) {
    Term cases[] = {
        term_and(term_equal(announced, use),
                 term_not(term_or(term_is(use, USE_WRITE), term_is(use, USE_UNLOCK)))),
        term_and(term_is(announced, USE_TAKE), term_is(use, USE_UNLOCK)),
        term_and(term_and(term_is(announced, USE_UNLOCK), term_is(use, USE_TAKE)),
                 term_not(is_free)),
    };
    return term_or(cases[0], term_or(cases[1], cases[2]));
}

static Term meets_announcement(const Lowering *lowering, Value address, Term use, Term is_free) {
    const Program *program = lowering->program;
    const Orders *orders = &lowering->orders;
    Term announced = program_term(program, orders->use);
    Term start = program_term(program, orders->start);
    Term size = program_term(program, orders->size);
    Term own_size = term_integer(flat_access_size(lowering->flat, lowering->op));
    Term is_same = term_and(term_equal(start, address.number.term), term_equal(size, own_size));
    Term conditions[] = {term_less(term_integer(0), program_term(program, orders->count)),
                         term_not(term_is(announced, USE_NONE)),

                         term_equal(program_term(program, orders->object), address.object),
                         term_less(start, term_add(address.number.term, own_size)),
                         term_less(address.number.term, term_add(start, size)),
                         term_not(term_and(is_same, commute(announced, use, is_free)))};
    return term_all(G_N_ELEMENTS(conditions), conditions);
}

/* The message names the line of a weak access. */
static void add_order_failure(Lowering *lowering, RegionId region, Term guard) {
    const Op *op = lowering->op;
    const RegionOrder *regions = lowering->orders.regions;
    Op blamed = *op;
    if (op->strength == STRENGTH_FULL) {
        blamed.position =
            regions[regions[region].least != STRENGTH_FULL ? region : lowering->orders.signal]
                .position;
    }
    lowering->op = &blamed;
    add_failure(lowering, 0, guard, WEAK_ORDER_MESSAGE);
    lowering->op = op;
}

/* Leaving out these probes lets the announcements go too, if no others remain. */
static bool meets_only_its_like(const Lowering *lowering, RegionId id) {
    unsigned uses = possible_uses(lowering->flat, lowering->op);
    return lowering->orders.signal == NO_ID && !region_at(&lowering->regions, id)->has_pieces &&
           uses == lowering->orders.regions[id].weak_uses &&
           (uses & (1U << USE_WRITE | 1U << USE_UNLOCK | 1U << USE_TAKE)) == 0;
}

void check_order(Lowering *lowering, RegionId region, Value address, Term guard,
                 const Value *loaded) {
    const Op *op = lowering->op;
    if (!is_watched(&lowering->orders, region) || op->is_poll ||
        meets_only_its_like(lowering, region)) {
        return;
    }
    Term use = op->use != 0 ? value_of(lowering, op->use).number.term
                            : term_integer(op->kind == OP_LOAD ? USE_READ : USE_WRITE);
    Term is_free = loaded == NULL ? term_false() : term_is(loaded->number.term, 0);
    add_order_failure(lowering, region,
                      term_and(guard, meets_announcement(lowering, address, use, is_free)));
    if (loaded != NULL) {
        Term is_lock =
            term_and(term_is(object_of(*loaded), 0), term_within(loaded->number.term, 0, 1));
        add_order_failure(lowering, region,
                          term_and(guard, term_and(term_is(use, USE_TAKE), term_not(is_lock))));
    }
}

/* Announcing overwrites what another thread has announced. Inside an atomic section, no other
 * schedule shows that meeting. */
static void check_before_announcing(Lowering *lowering, const Op *access) {
    if (lowering->flat->has_sections) {
        const Op *announcement = lowering->op;
        lowering->op = access;
        Value address = as_address(value_of(lowering, access->a), lowering->flat->pointer_width);
        Term use = value_of(lowering, announcement->b).number.term;
        add_failure(lowering, 0, meets_announcement(lowering, address, use, term_true()),
                    WEAK_ORDER_MESSAGE);
        lowering->op = announcement;
    }
}

void lower_announcement(Lowering *lowering) {
    Orders *orders = &lowering->orders;
    const Op *access = lowering->op;
    if (orders->regions == NULL || (access->strength == STRENGTH_FULL && orders->signal == NO_ID)) {
        return;
    }
    while (access->kind != OP_LOAD && access->kind != OP_STORE) {
        access++;
    }
    orders->is_heard = false;
    visit_regions(lowering, access, note_watched);
    if (orders->is_heard) {
        check_before_announcing(lowering, access);
        announce(lowering, access);
    }
}
