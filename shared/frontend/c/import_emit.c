/* Appending flat code, with constants folded. */
#include <assert.h>

#include "shared/frontend/c/importer.h"

void emit(Importer *importer, Op op) {
    if (!importer->is_open) {
        return;
    }
    op.frame = importer->at.activation->frame;
    op.position = importer->at.position;
    op.is_library_code = importer->at.activation->is_library;
    op.model = importer->at.model;
    op.is_library_state = importer->at.section_depth > 0;
    op.is_initialising = importer->at.is_initialising;
    g_array_append_val(importer->flat->ops, op);
    importer->is_open = !op_ends_block(&op);
}

Label new_label(Importer *importer) { return importer->flat->label_count++; }

void emit_label(Importer *importer, Label label) {
    emit_jump(importer, label);
    importer->is_open = true;
    emit(importer, (Op){.kind = OP_LABEL, .target = label});
}

void emit_jump(Importer *importer, Label label) {
    emit(importer, (Op){.kind = OP_JUMP, .target = label});
}

void emit_branch(Importer *importer, RegisterId condition, Label then, Label otherwise) {
    emit(importer, (Op){.kind = OP_BRANCH, .a = condition, .target = then, .other = otherwise});
}

static RegisterId new_register(Importer *importer, RegisterKind kind, unsigned width) {
    return flat_add_register(
        importer->flat,
        (Register){.kind = kind, .width = width, .frame = importer->at.activation->frame});
}

RegisterId new_value(Importer *importer, unsigned width) {
    return new_register(importer, REGISTER_VALUE, width);
}

RegisterId new_variable(Importer *importer, unsigned width) {
    return new_register(importer, REGISTER_VARIABLE, width);
}

RegisterId emit_value(Importer *importer, unsigned width, Op op) {
    op.result = new_value(importer, width);
    emit(importer, op);
    return op.result;
}

void emit_assign(Importer *importer, RegisterId variable, RegisterId value) {
    assert(flat_register(importer->flat, variable)->kind == REGISTER_VARIABLE);
    value = emit_resize(importer, value, flat_width(importer->flat, variable), true);
    emit(importer, (Op){.kind = OP_COPY, .result = variable, .a = value});
}

RegisterId emit_read(Importer *importer, RegisterId variable) {
    return emit_value(importer, flat_width(importer->flat, variable),
                      (Op){.kind = OP_COPY, .a = variable});
}

static RegisterId folded(Flat *flat, const Op *op, unsigned width) {
    if (!flat_is_number(flat, op->a) || !flat_is_number(flat, op->b)) {
        return 0;
    }
    Computed computed = integer_apply(op->operation, op->is_signed, flat_width(flat, op->a),
                                      integer_constant(flat_register(flat, op->a)->constant),
                                      integer_constant(flat_register(flat, op->b)->constant));
    bool is_plain = term_is_true(computed.defined) && term_is_true(computed.fits) &&
                    term_is_constant(computed.value.term);
    return is_plain ? flat_constant(flat, width, computed.value.term->value) : 0;
}

/* A power of two that divides the result; wrapping keeps no other factor. */
static int64_t known_factor(const Flat *flat, const Op *op) {
    enum { MAX_FACTOR_BITS = 7 };
    const Register *right = flat_register(flat, op->b);
    if (op->operation == OPERATOR_EXTEND) {
        return right->factor;
    }
    if (!flat_is_number(flat, op->b) || right->constant <= 0) {
        return 1;
    }
    if (op->operation == OPERATOR_SHIFT_LEFT) {
        return (int64_t)number_power_of_two((unsigned)MIN(right->constant, MAX_FACTOR_BITS));
    }
    return op->operation == OPERATOR_MULTIPLY
               ? (int64_t)number_gcd(right->constant, number_power_of_two(MAX_FACTOR_BITS))
               : 1;
}

static RegisterId compute(Importer *importer, Op op, unsigned width) {
    RegisterId result = folded(importer->flat, &op, width);
    if (result == 0) {
        op.kind = OP_COMPUTE;
        result = emit_value(importer, width, op);
        flat_register(importer->flat, result)->factor = known_factor(importer->flat, &op);
    }
    return result;
}

RegisterId emit_compute(Importer *importer, Operator operation, bool is_signed, RegisterId left,
                        RegisterId right) {
    assert(flat_width(importer->flat, left) == flat_width(importer->flat, right));
    unsigned width = operation >= OPERATOR_EQUAL ? 1 : flat_width(importer->flat, left);
    return compute(importer,
                   (Op){.operation = operation, .is_signed = is_signed, .a = left, .b = right},
                   width);
}

RegisterId emit_not(Importer *importer, RegisterId condition) {
    RegisterId zero = flat_constant(importer->flat, flat_width(importer->flat, condition), 0);
    return emit_compute(importer, OPERATOR_EQUAL, false, condition, zero);
}

RegisterId emit_resize(Importer *importer, RegisterId value, unsigned width, bool is_signed) {
    unsigned old_width = flat_width(importer->flat, value);
    if (old_width == width) {
        return value;
    }
    Operator operation = width > old_width ? OPERATOR_EXTEND : OPERATOR_TRUNCATE;
    return compute(importer,
                   (Op){.operation = operation, .is_signed = is_signed, .a = value, .b = value},
                   width);
}

RegisterId emit_select(Importer *importer, RegisterId condition, RegisterId then,
                       RegisterId otherwise) {
    if (flat_is_number(importer->flat, condition)) {
        return flat_register(importer->flat, condition)->constant != 0 ? then : otherwise;
    }
    return emit_value(importer, flat_width(importer->flat, then),
                      (Op){.kind = OP_SELECT, .a = condition, .b = then, .c = otherwise});
}

RegisterId emit_offset(Importer *importer, RegisterId address, int64_t offset) {
    Flat *flat = importer->flat;
    const Register *base = flat_register(flat, address);
    if (offset == 0) {
        return address;
    }
    if (base->kind == REGISTER_CONSTANT) {
        return flat_address(flat, base->site, base->constant + offset);
    }
    RegisterId bytes = flat_constant(flat, flat->pointer_width, offset);
    return emit_value(importer, flat->pointer_width,
                      (Op){.kind = OP_OFFSET, .a = address, .b = bytes, .scale = 1});
}

void emit_unsupported(Importer *importer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    emit(importer, (Op){.kind = OP_FAIL, .text = g_intern_string(message)});
}
