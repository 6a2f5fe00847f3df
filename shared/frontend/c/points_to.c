#include "shared/frontend/c/points_to.h"

#include <string.h>

/* Masks below this may be tags in a pointer's low bits. */
enum { MAX_TAG_MASK = 63 };

enum { MAX_LISTED_INDEXES = 8 };

struct PointsTo {
    const Flat *flat;
    GArray *registers;   /* Targets */
    GPtrArray *contents; /* by site: NULL, or GArray of Content */
    bool has_grown;
};

static void clear_targets(void *targets) { targets_clear(targets); }

static void clear_content(void *content) { targets_clear(&((Content *)content)->targets); }

static void free_contents(void *contents) { g_clear_pointer(&contents, g_array_unref); }

PointsTo *points_to_new(const Flat *flat) {
    PointsTo *points_to = g_new0(PointsTo, 1);
    points_to->flat = flat;
    points_to->registers = g_array_new(false, true, sizeof(Targets));
    points_to->contents = g_ptr_array_new_with_free_func(free_contents);
    g_array_set_clear_func(points_to->registers, clear_targets);
    return points_to;
}

void points_to_free(PointsTo *points_to) {
    g_array_unref(points_to->registers);
    g_ptr_array_unref(points_to->contents);
    g_free(points_to);
}

static Targets *targets_of(const PointsTo *points_to, RegisterId id) {
    return &g_array_index(points_to->registers, Targets, id);
}

const Targets *points_to_targets(const PointsTo *points_to, RegisterId id) {
    return targets_of(points_to, id);
}

const GArray *points_to_contents(const PointsTo *points_to, SiteId site) {
    return points_to->contents->pdata[site];
}

static void flow(PointsTo *points_to, RegisterId to, RegisterId from) {
    points_to->has_grown |= targets_add_all(targets_of(points_to, to), targets_of(points_to, from));
}

static void add_target(PointsTo *points_to, RegisterId to, SiteId site, Offsets offsets) {
    points_to->has_grown |= targets_add(targets_of(points_to, to), (Target){site, offsets});
}

static void launder(PointsTo *points_to, RegisterId id, bool is_laundered) {
    points_to->has_grown |= targets_launder(targets_of(points_to, id), is_laundered);
}

static void store(PointsTo *points_to, SiteId site, Slice slice, const Targets *stored) {
    if (points_to->contents->pdata[site] == NULL) {
        points_to->contents->pdata[site] = g_array_new(false, true, sizeof(Content));
        g_array_set_clear_func(points_to->contents->pdata[site], clear_content);
    }
    GArray *contents = points_to->contents->pdata[site];
    unsigned index = 0;
    while (index < contents->len &&
           memcmp(&g_array_index(contents, Content, index).slice, &slice, sizeof slice) != 0) {
        index++;
    }
    if (index == contents->len) {
        g_array_append_val(contents, ((Content){.slice = slice}));
    }
    points_to->has_grown |=
        targets_add_all(&g_array_index(contents, Content, index).targets, stored);
}

static void follow_store(PointsTo *points_to, const Op *op) {
    const Targets *addresses = targets_of(points_to, op->a);
    const Targets *stored = targets_of(points_to, op->b);
    for (unsigned i = 0; !targets_are_empty(stored) && i < addresses->count; i++) {
        Slice slice = {addresses->items[i].offsets, flat_access_size(points_to->flat, op)};
        store(points_to, addresses->items[i].site, slice, stored);
    }
}

static void follow_load(PointsTo *points_to, const Op *op) {
    const Targets *addresses = targets_of(points_to, op->a);
    for (unsigned i = 0; i < addresses->count; i++) {
        Target address = addresses->items[i];
        Slice slice = {address.offsets, flat_access_size(points_to->flat, op)};
        const GArray *contents = points_to_contents(points_to, address.site);
        launder(points_to, op->result, flat_site(points_to->flat, address.site)->is_external);
        for (unsigned j = 0; contents != NULL && j < contents->len; j++) {
            const Content *content = &g_array_index(contents, Content, j);
            if (slices_overlap(slice, content->slice) != 0) {
                points_to->has_grown |=
                    targets_add_all(targets_of(points_to, op->result), &content->targets);
            }
        }
    }
}

static void follow_block_copy(PointsTo *points_to, const Op *op) {
    const Targets *to = targets_of(points_to, op->a);
    const Targets *from = targets_of(points_to, op->b);
    for (unsigned i = 0; i < to->count * from->count; i++) {
        SiteId copy = to->items[i / from->count].site;
        SiteId original = from->items[i % from->count].site;
        const GArray *contents = points_to_contents(points_to, original);
        for (unsigned j = 0; copy != original && contents != NULL && j < contents->len; j++) {
            const Content *content = &g_array_index(contents, Content, j);
            store(points_to, copy, content->slice, &content->targets);
        }
    }
}

/* result := base + amount * scale, where the amount is below `count` if that is not 0. */
static void follow_sum(PointsTo *points_to, RegisterId result, RegisterId base, RegisterId amount,
                       int64_t scale, int64_t count) {
    const Targets *bases = targets_of(points_to, base);
    const Register *added = flat_register(points_to->flat, amount);
    for (unsigned i = 0; i < bases->count; i++) {
        Offsets offsets = bases->items[i].offsets;
        add_target(
            points_to, result, bases->items[i].site,
            flat_is_number(points_to->flat, amount)
                ? offsets_shift(offsets, added->constant * scale)
                : offsets_spread(offsets, (Number)scale * (count > 0 ? 1 : added->factor), count));
    }
    launder(points_to, result, bases->is_laundered);
}

/* The low bits that a constant mask touches, or -1 if it is no such mask. */
static Number tag_bits(const PointsTo *points_to, const Op *op) {
    if (!flat_is_number(points_to->flat, op->b)) {
        return -1;
    }
    Number mask = flat_register(points_to->flat, op->b)->constant;
    Number bits = op->operation == OPERATOR_AND && mask < 0 ? ~mask : mask;
    const Targets *targets = targets_of(points_to, op->a);
    for (unsigned i = 0; i < targets->count; i++) {
        if (bits >= flat_site(points_to->flat, targets->items[i].site)->alignment) {
            return -1;
        }
    }
    return bits >= 0 && bits <= MAX_TAG_MASK ? bits : -1;
}

/* Adding a number that came from addresses, such as a distance, may lead to another object. */
static AddressUse use_in_sum(const PointsTo *points_to, const Op *sum) {
    const Targets *left = targets_of(points_to, sum->a);
    const Targets *right = targets_of(points_to, sum->b);
    if (sum->operation == OPERATOR_SUBTRACT && right->count > 0) {
        return ADDRESS_DISTANCE;
    }
    return (left->count > 0 && right->is_laundered) || (right->count > 0 && left->is_laundered)
               ? ADDRESS_LOST
               : ADDRESS_MOVED;
}

AddressUse points_to_use(const PointsTo *points_to, const Op *compute) {
    const Flat *flat = points_to->flat;
    if (flat_width(flat, compute->a) < flat->pointer_width) {
        return ADDRESS_LOST;
    }
    switch (compute->operation) {
    case OPERATOR_EQUAL:
    case OPERATOR_LESS: return ADDRESS_COMPARED;
    case OPERATOR_EXTEND:
    case OPERATOR_TRUNCATE:
        return flat_width(flat, compute->result) >= flat->pointer_width ? ADDRESS_KEPT
                                                                        : ADDRESS_LOST;
    case OPERATOR_ADD:
    case OPERATOR_SUBTRACT: return use_in_sum(points_to, compute);
    case OPERATOR_AND:
    case OPERATOR_OR:
    case OPERATOR_XOR:
        if (tag_bits(points_to, compute) < 0) {
            return ADDRESS_LOST;
        }
        return compute->operation == OPERATOR_AND && flat_register(flat, compute->b)->constant >= 0
                   ? ADDRESS_LOW_BITS
                   : ADDRESS_MOVED;
    default: return ADDRESS_LOST;
    }
}

static void follow_tag(PointsTo *points_to, const Op *op) {
    const Targets *bases = targets_of(points_to, op->a);
    Number mask = flat_register(points_to->flat, op->b)->constant;
    int64_t period = INT64_C(1) << g_bit_storage((gulong)tag_bits(points_to, op));
    for (unsigned i = 0; i < bases->count; i++) {
        Offsets offsets = bases->items[i].offsets;
        Number tagged = op->operation == OPERATOR_AND  ? offsets.low & mask
                        : op->operation == OPERATOR_OR ? offsets.low | mask
                                                       : offsets.low ^ mask;
        add_target(points_to, op->result, bases->items[i].site,
                   offsets.stride % period == 0 ? offsets_shift(offsets, tagged - offsets.low)
                                                : offsets_spread(offsets, 1, 0));
    }
    launder(points_to, op->result, bases->is_laundered);
}

static void follow_move(PointsTo *points_to, const Op *op) {
    if (op->operation == OPERATOR_ADD) {
        follow_sum(points_to, op->result, op->a, op->b, 1, 0);
        follow_sum(points_to, op->result, op->b, op->a, 1, 0);
        launder(points_to, op->result,
                targets_of(points_to, op->a)->count > 0 && targets_of(points_to, op->b)->count > 0);
    } else if (op->operation == OPERATOR_SUBTRACT) {
        follow_sum(points_to, op->result, op->a, op->b, -1, 0);
        launder(points_to, op->result, targets_of(points_to, op->b)->is_laundered);
    } else {
        follow_tag(points_to, op);
    }
}

static void follow_compute(PointsTo *points_to, const Op *op) {
    if (op->operation >= OPERATOR_EQUAL || (targets_are_empty(targets_of(points_to, op->a)) &&
                                            targets_are_empty(targets_of(points_to, op->b)))) {
        return;
    }
    switch (points_to_use(points_to, op)) {
    case ADDRESS_KEPT: flow(points_to, op->result, op->a); break;
    case ADDRESS_MOVED: follow_move(points_to, op); break;
    case ADDRESS_LOW_BITS: break;
    default: launder(points_to, op->result, true); break;
    }
}

/* One progression for a short array within an array's elements would cover their other members. */
static bool follow_each_index(PointsTo *points_to, const Op *op) {
    const Targets *bases = targets_of(points_to, op->a);
    if (op->count == 0 || op->count > MAX_LISTED_INDEXES || bases->count != 1 ||
        offsets_are_single(bases->items[0].offsets)) {
        return false;
    }
    for (int64_t index = 0; index < op->count; index++) {
        add_target(points_to, op->result, bases->items[0].site,
                   offsets_shift(bases->items[0].offsets, (Number)index * op->scale));
    }
    launder(points_to, op->result, bases->is_laundered);
    return true;
}

static void follow_offset(PointsTo *points_to, const Op *op) {
    if (!follow_each_index(points_to, op)) {
        follow_sum(points_to, op->result, op->a, op->b, op->scale, op->count);
    }
    launder(points_to, op->result,
            flat_is_number(points_to->flat, op->a) &&
                !targets_are_empty(targets_of(points_to, op->b)));
}

static void follow(PointsTo *points_to, const Op *op) {
    const Flat *flat = points_to->flat;
    switch (op->kind) {
    case OP_COPY: flow(points_to, op->result, op->a); break;
    case OP_GUESS: launder(points_to, op->result, true); break;
    case OP_COMPUTE: follow_compute(points_to, op); break;
    case OP_SELECT:
        flow(points_to, op->result, op->b);
        flow(points_to, op->result, op->c);
        break;
    case OP_OFFSET: follow_offset(points_to, op); break;
    case OP_LOAD: follow_load(points_to, op); break;
    case OP_STORE: follow_store(points_to, op); break;
    case OP_COPY_BLOCK: follow_block_copy(points_to, op); break;
    case OP_ALLOCATE:
        if (op->result != 0) {
            add_target(points_to, op->result, op->site, offsets_single(0));
        }
        break;
    case OP_SPAWN:
        flow(points_to, flat_thread(flat, op->target)->self, op->a);
        flow(points_to, flat_thread(flat, op->target)->argument, op->b);
        break;
    case OP_FINISH: flow(points_to, flat->thread_result, op->a); break;
    case OP_JOIN: flow(points_to, op->result, flat->thread_result); break;
    default: break;
    }
}

static void add_new_registers(PointsTo *points_to) {
    RegisterId first = points_to->registers->len;
    g_array_set_size(points_to->registers, points_to->flat->registers->len);
    for (RegisterId id = first; id < points_to->registers->len; id++) {
        const Register *address = flat_register(points_to->flat, id);
        if (address->site != 0) {
            add_target(points_to, id, address->site, offsets_single(address->constant));
        }
    }
}

static void add_new_sites(PointsTo *points_to) {
    const Flat *flat = points_to->flat;
    SiteId first = points_to->contents->len;
    g_ptr_array_set_size(points_to->contents, (int)flat->sites->len);
    for (SiteId id = first; id < flat->sites->len; id++) {
        const GArray *initial = flat_site(flat, id)->initial;
        for (unsigned i = 0; initial != NULL && i < initial->len; i++) {
            InitialCell cell = g_array_index(initial, InitialCell, i);
            Slice slice = {offsets_single(cell.offset), (flat_width(flat, cell.value) + 7) / 8};
            if (!flat_is_number(flat, cell.value)) {
                store(points_to, id, slice, targets_of(points_to, cell.value));
            }
        }
    }
}

void points_to_update(PointsTo *points_to) {
    add_new_registers(points_to);
    add_new_sites(points_to);
    do {
        points_to->has_grown = false;
        for (uint32_t i = 0; i < points_to->flat->ops->len; i++) {
            follow(points_to, flat_op(points_to->flat, i));
        }
    } while (points_to->has_grown);
}
