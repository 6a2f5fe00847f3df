#include "shared/frontend/c/flat.h"

#include <assert.h>

static void clear_op(void *op) { g_clear_pointer(&((Op *)op)->cases, g_array_unref); }

static void clear_site(void *site) { g_clear_pointer(&((Site *)site)->initial, g_array_unref); }

Flat *flat_new(unsigned pointer_width, PropertySet properties) {
    Flat *flat = g_new0(Flat, 1);
    flat->ops = g_array_sized_new(false, false, sizeof(Op), 1024);
    flat->registers = g_array_sized_new(false, true, sizeof(Register), 1024);
    flat->sites = g_array_new(false, true, sizeof(Site));
    flat->frames = g_array_new(false, false, sizeof(Frame));
    flat->threads = g_array_new(false, false, sizeof(FlatThread));
    g_array_set_clear_func(flat->ops, clear_op);
    g_array_set_clear_func(flat->sites, clear_site);
    g_array_set_size(flat->registers, 1);
    g_array_set_size(flat->sites, 1);
    flat->pointer_width = pointer_width;
    flat->properties = properties;
    flat->thread_result =
        flat_add_register(flat, (Register){.kind = REGISTER_VARIABLE, .width = pointer_width});
    return flat;
}

void flat_free(Flat *flat) {
    g_array_unref(flat->ops);
    g_array_unref(flat->registers);
    g_array_unref(flat->sites);
    g_array_unref(flat->frames);
    g_array_unref(flat->threads);
    g_free(flat);
}

RegisterId flat_add_register(Flat *flat, Register added) {
    assert(added.width >= 1 && added.width <= MAX_INTEGER_WIDTH);
    added.factor = MAX(added.factor, 1);
    g_array_append_val(flat->registers, added);
    return flat->registers->len - 1;
}

SiteId flat_add_site(Flat *flat, Site added) {
    g_array_append_val(flat->sites, added);
    return flat->sites->len - 1;
}

RegisterId flat_constant(Flat *flat, unsigned width, Number value) {
    return flat_add_register(flat, (Register){.kind = REGISTER_CONSTANT,
                                              .width = width,
                                              .constant = number_wrap(value, width, width > 1)});
}

RegisterId flat_address(Flat *flat, SiteId site, Number offset) {
    RegisterId address = flat_constant(flat, flat->pointer_width, offset);
    flat_register(flat, address)->site = site;
    return address;
}

bool flat_is_number(const Flat *flat, RegisterId id) {
    const Register *known = flat_register(flat, id);
    return known->kind == REGISTER_CONSTANT && known->site == 0;
}

bool flat_is_within(const Flat *flat, FrameId frame, FrameId ancestor) {
    while (frame != NO_ID && frame > ancestor) {
        frame = flat_frame(flat, frame)->parent;
    }
    return frame == ancestor;
}

unsigned flat_access_size(const Flat *flat, const Op *op) {
    assert(op->kind == OP_LOAD || op->kind == OP_STORE);
    return (flat_width(flat, op->kind == OP_LOAD ? op->result : op->b) + 7) / 8;
}

bool flat_is_on_stack(const Flat *flat, SiteId site, FrameId frame) {
    const Site *known = flat_site(flat, site);
    return (known->kind == SITE_STACK || known->kind == SITE_THREAD_LOCAL) &&
           flat_is_within(flat, frame, known->frame);
}
