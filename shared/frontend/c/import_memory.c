/* Loads, stores and atomic operations. */
#include "shared/frontend/c/importer.h"

/* A load or store of what operand `index` points to, but for its kind and value. */
static Op access_of(Importer *importer, LLVMValueRef instruction, unsigned index) {
    LLVMValueRef address = LLVMGetOperand(instruction, index);
    Op op = {.a = register_of(importer, address)};
    if (!importer->at.activation->is_library) {
        check_indexes_of_access(importer, address);
        SourcePlace place = source_scalar(source_place_of(importer, address));
        op.text = place.name;
        op.reading = source_reading(place.type);
        op.c = place.index_count == 1 ? register_of(importer, place.index) : 0;
    }
    import_order(importer, instruction, &op);
    return op;
}

static Op access_of_part(Importer *importer, Op access, LLVMTypeRef type, unsigned part) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        int64_t offset = (int64_t)LLVMOffsetOfElement(importer->layout, type, part);
        return (Op){.a = emit_offset(importer, access.a, offset)};
    }
    return access;
}

static RegisterId emit_load(Importer *importer, Op access, unsigned width) {
    access.kind = OP_LOAD;
    return emit_resize(importer, emit_value(importer, (width + 7) / 8 * 8, access), width, false);
}

static void emit_store(Importer *importer, Op access, RegisterId value) {
    access.kind = OP_STORE;
    access.b = emit_resize(importer, value, (flat_width(importer->flat, value) + 7) / 8 * 8, false);
    emit(importer, access);
}

void import_load(Importer *importer, LLVMValueRef load) {
    const Local *local = local_of(importer, LLVMGetOperand(load, 0));
    if (local != NULL && local->variable != 0) {
        define(importer, load, load_local(importer, local));
        return;
    }
    Op access = access_of(importer, load, 0);
    Bundle value = new_bundle(importer, LLVMTypeOf(load), REGISTER_VALUE);
    for (unsigned i = 0; i < value.count; i++) {
        value.parts[i] = emit_load(importer, access_of_part(importer, access, LLVMTypeOf(load), i),
                                   flat_width(importer->flat, value.parts[i]));
    }
    value.parts[0] = emit_polled(importer, &access, value.parts[0]);
    define_bundle(importer, load, value);
}

void import_store(Importer *importer, LLVMValueRef store) {
    bar_kept_temporary(importer, LLVMGetOperand(store, 0));
    Local *local = local_of(importer, LLVMGetOperand(store, 1));
    if (local != NULL && local->variable != 0) {
        store_local(importer, local, store);
        return;
    }
    Op access = access_of(importer, store, 1);
    LLVMValueRef stored = LLVMGetOperand(store, 0);
    Bundle value = bundle_of(importer, stored);
    for (unsigned i = 0; i < value.count; i++) {
        emit_store(importer, access_of_part(importer, access, LLVMTypeOf(stored), i),
                   value.parts[i]);
    }
}

/* clang makes `a *= b` on an atomic a loop: a phi of the value that was loaded, the arithmetic, and
 * a compare-exchange. This is that load, if `value` is the phi or a widening of it. */
static LLVMValueRef load_of_update(LLVMValueRef value) {
    while (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value)) {
        value = LLVMGetOperand(value, 0);
    }
    if (!LLVMIsAPHINode(value) ||
        !g_str_has_prefix(LLVMGetBasicBlockName(LLVMGetInstructionParent(value)), "atomic_op")) {
        return NULL;
    }
    return LLVMIsALoadInst(LLVMGetIncomingValue(value, 0));
}

bool updates_atomic(LLVMValueRef instruction) {
    return LLVMIsAInstruction(instruction) && LLVMGetNumOperands(instruction) > 0 &&
           load_of_update(LLVMGetOperand(instruction, 0)) != NULL;
}

bool widens_signed_atomic(const Importer *importer, LLVMValueRef extension) {
    if (!LLVMIsAZExtInst(extension) || !updates_atomic(extension)) {
        return false;
    }
    LLVMValueRef address = LLVMGetOperand(load_of_update(extension), 0);
    return source_reading(source_scalar(source_place_of(importer, address)).type) == READING_SIGNED;
}

bool narrows_to_atomic_bool(LLVMValueRef truncation) {
    LLVMValueRef next = LLVMIsATruncInst(truncation)
                            ? LLVMIsAAtomicCmpXchgInst(LLVMGetNextInstruction(truncation))
                            : NULL;
    LLVMValueRef old = next == NULL ? NULL : LLVMIsAPHINode(LLVMGetOperand(next, 1));
    LLVMValueRef loaded = old == NULL ? NULL : LLVMIsAZExtInst(LLVMGetIncomingValue(old, 0));
    return loaded != NULL && LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(loaded, 0))) == 1;
}

static RegisterId extreme(Importer *importer, bool is_signed, bool is_greatest, RegisterId left,
                          RegisterId right) {
    RegisterId is_less = emit_compute(importer, OPERATOR_LESS, is_signed, left, right);
    return emit_select(importer, is_less, is_greatest ? right : left, is_greatest ? left : right);
}

static RegisterId modified(Importer *importer, LLVMAtomicRMWBinOp kind, RegisterId old,
                           RegisterId value) {
    unsigned width = flat_width(importer->flat, old);
    switch (kind) {
    case LLVMAtomicRMWBinOpXchg: return value;
    case LLVMAtomicRMWBinOpAdd: return emit_compute(importer, OPERATOR_ADD, false, old, value);
    case LLVMAtomicRMWBinOpSub: return emit_compute(importer, OPERATOR_SUBTRACT, false, old, value);
    case LLVMAtomicRMWBinOpAnd: return emit_compute(importer, OPERATOR_AND, false, old, value);
    case LLVMAtomicRMWBinOpOr: return emit_compute(importer, OPERATOR_OR, false, old, value);
    case LLVMAtomicRMWBinOpXor: return emit_compute(importer, OPERATOR_XOR, false, old, value);
    case LLVMAtomicRMWBinOpNand:
        return emit_compute(importer, OPERATOR_XOR, false,
                            emit_compute(importer, OPERATOR_AND, false, old, value),
                            flat_constant(importer->flat, width, -1));
    case LLVMAtomicRMWBinOpMax: return extreme(importer, true, true, old, value);
    case LLVMAtomicRMWBinOpMin: return extreme(importer, true, false, old, value);
    case LLVMAtomicRMWBinOpUMax: return extreme(importer, false, true, old, value);
    case LLVMAtomicRMWBinOpUMin: return extreme(importer, false, false, old, value);
    default: return emit_value(importer, width, (Op){.kind = OP_GUESS});
    }
}

/* A take that pretends finds the lock taken, and so changes nothing. */
void import_read_modify_write(Importer *importer, LLVMValueRef instruction) {
    RegisterId pretends = emit_pretence(importer, instruction);
    Op access = access_of(importer, instruction, 0);
    RegisterId value = operand(importer, instruction, 1);
    emit(importer, (Op){.kind = OP_ENTER_ATOMIC});
    RegisterId old = emit_load(importer, access, flat_width(importer->flat, value));
    emit_store(importer, access,
               emit_select(importer, pretends, old,
                           modified(importer, LLVMGetAtomicRMWBinOp(instruction), old, value)));
    emit(importer, (Op){.kind = OP_LEAVE_ATOMIC});
    define(importer, instruction, emit_select(importer, pretends, value, old));
}

void import_compare_exchange(Importer *importer, LLVMValueRef instruction) {
    RegisterId pretends = emit_pretence(importer, instruction);
    Op access = access_of(importer, instruction, 0);
    RegisterId expected = operand(importer, instruction, 1);
    RegisterId desired = operand(importer, instruction, 2);
    Label exchange = new_label(importer);
    Label done = new_label(importer);
    emit(importer, (Op){.kind = OP_ENTER_ATOMIC});
    RegisterId old = emit_select(importer, pretends, desired,
                                 emit_load(importer, access, flat_width(importer->flat, expected)));
    RegisterId succeeds = emit_compute(importer, OPERATOR_EQUAL, false, old, expected);
    if (LLVMGetWeak(instruction)) {
        RegisterId may_fail = emit_select(importer, pretends, pretends, succeeds);
        RegisterId fails = emit_value(importer, 1, (Op){.kind = OP_SPURIOUSLY, .a = may_fail});
        old =
            emit_select(importer, emit_select(importer, pretends, fails, pretends), expected, old);
        succeeds = emit_compute(importer, OPERATOR_AND, false, succeeds, emit_not(importer, fails));
    }
    emit_branch(importer, succeeds, exchange, done);
    emit_label(importer, exchange);
    emit_store(importer, access, desired);
    emit_label(importer, done);
    emit(importer, (Op){.kind = OP_LEAVE_ATOMIC});
    define_bundle(importer, instruction, (Bundle){{old, succeeds}, 2});
}
