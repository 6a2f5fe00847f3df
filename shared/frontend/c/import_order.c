/* What the memory order of an atomic access leaves of sequential consistency. */
#include "shared/frontend/c/importer.h"

enum { USE_WIDTH = 8, MAX_COPIES = 4 };

static bool is_weak(LLVMAtomicOrdering order) {
    return order != LLVMAtomicOrderingNotAtomic &&
           order != LLVMAtomicOrderingSequentiallyConsistent;
}

static LLVMAtomicOrdering order_of(LLVMValueRef access) {
    return LLVMIsAAtomicCmpXchgInst(access) ? LLVMGetCmpXchgSuccessOrdering(access)
                                            : LLVMGetOrdering(access);
}

static Strength strength_of(LLVMValueRef access) {
    LLVMAtomicOrdering order = order_of(access);
    LLVMAtomicOrdering failure = LLVMIsAAtomicCmpXchgInst(access)
                                     ? LLVMGetCmpXchgFailureOrdering(access)
                                     : LLVMAtomicOrderingNotAtomic;
    if (!is_weak(order) && !is_weak(failure)) {
        return STRENGTH_FULL;
    }
    LLVMAtomicOrdering pairing = LLVMIsALoadInst(access)    ? LLVMAtomicOrderingAcquire
                                 : LLVMIsAStoreInst(access) ? LLVMAtomicOrderingRelease
                                                            : LLVMAtomicOrderingAcquireRelease;
    bool pairs = (order == pairing || !is_weak(order)) && failure != LLVMAtomicOrderingMonotonic;
    return pairs ? STRENGTH_PAIRS : STRENGTH_LESS;
}

/* clang passes the result of an atomic built-in through a variable, needed or not. */
static bool is_dropped(LLVMValueRef value, unsigned copies) {
    bool holds = copies <= MAX_COPIES;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use != NULL && holds; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == value) {
            holds = LLVMIsAAllocaInst(LLVMGetOperand(user, 1)) && !LLVMIsAAllocaInst(value) &&
                    is_dropped(LLVMGetOperand(user, 1), copies + 1);
        } else if (!LLVMIsAStoreInst(user) || !LLVMIsAAllocaInst(value)) {
            bool is_copy = LLVMIsAAllocaInst(value)
                               ? LLVMIsALoadInst(user) != NULL
                               : LLVMIsABinaryOperator(user) && LLVMGetOperand(user, 0) == value &&
                                     LLVMGetInstructionOpcode(user) <= LLVMSub && !LLVMGetNSW(user);
            holds = is_copy && is_dropped(user, copies + 1);
        }
    }
    return holds;
}

static Use use_of_update(LLVMValueRef update) {
    if (!is_dropped(update, 0)) {
        return USE_WRITE;
    }
    switch (LLVMGetAtomicRMWBinOp(update)) {
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpSub: return USE_ADD;
    case LLVMAtomicRMWBinOpOr: return USE_OR;
    case LLVMAtomicRMWBinOpAnd: return USE_AND;
    default: return USE_WRITE;
    }
}

static RegisterId operand_is(Importer *importer, LLVMValueRef access, unsigned index,
                             Number value) {
    RegisterId given = operand(importer, access, index);
    return emit_compute(importer, OPERATOR_EQUAL, false, given,
                        flat_constant(importer->flat, flat_width(importer->flat, given), value));
}

static bool may_take_lock(LLVMValueRef access) {
    return order_of(access) == LLVMAtomicOrderingAcquire &&
           (LLVMIsAAtomicCmpXchgInst(access) ||
            (LLVMIsAAtomicRMWInst(access) &&
             LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpXchg));
}

static RegisterId takes_lock(Importer *importer, LLVMValueRef access) {
    return LLVMIsAAtomicRMWInst(access)
               ? operand_is(importer, access, 1, 1)
               : emit_compute(importer, OPERATOR_AND, false, operand_is(importer, access, 1, 0),
                              operand_is(importer, access, 2, 1));
}

static RegisterId use_of(Importer *importer, LLVMValueRef access) {
    Flat *flat = importer->flat;
    RegisterId write = flat_constant(flat, USE_WIDTH, USE_WRITE);
    if (may_take_lock(access)) {
        return emit_select(importer, takes_lock(importer, access),
                           flat_constant(flat, USE_WIDTH, USE_TAKE), write);
    }
    if (LLVMIsAStoreInst(access) && order_of(access) == LLVMAtomicOrderingRelease) {
        return emit_select(importer, operand_is(importer, access, 0, 0),
                           flat_constant(flat, USE_WIDTH, USE_UNLOCK), write);
    }
    if (LLVMIsAAtomicRMWInst(access)) {
        return flat_constant(flat, USE_WIDTH, use_of_update(access));
    }
    return LLVMIsALoadInst(access) ? flat_constant(flat, USE_WIDTH, USE_READ) : write;
}

void import_order(Importer *importer, LLVMValueRef access, Op *op) {
    op->is_atomic = order_of(access) != LLVMAtomicOrderingNotAtomic;
    op->strength = strength_of(access);
    if (op->strength != STRENGTH_FULL && importer->flat->weak_order.line == 0) {
        importer->flat->weak_order = importer->at.position;
    }
    if (op->is_atomic && importer->flat->checks_orders) {
        op->use = use_of(importer, access);
        emit(importer,
             (Op){.kind = OP_ANNOUNCE, .a = op->a, .b = op->use, .strength = op->strength});
    }
}

RegisterId emit_pretence(Importer *importer, LLVMValueRef access) {
    GHashTable *names = importer->module->used_names;
    bool has_threads = g_hash_table_contains(names, "pthread_create") ||
                       g_hash_table_contains(names, "thrd_create");
    if (!importer->flat->checks_orders || !has_threads || !may_take_lock(access)) {
        return flat_constant(importer->flat, 1, 0);
    }
    RegisterId pretends = new_variable(importer, 1);
    Label doubt = new_label(importer);
    Label done = new_label(importer);
    emit_assign(importer, pretends, flat_constant(importer->flat, 1, 0));
    emit_branch(importer, emit_value(importer, 1, (Op){.kind = OP_ARBITRARY}), doubt, done);
    emit_label(importer, doubt);
    emit(importer,
         (Op){.kind = OP_ASSUME,
              .a = emit_compute(importer, OPERATOR_AND, false, takes_lock(importer, access),
                                emit_value(importer, 1, (Op){.kind = OP_GUESS}))});
    emit_assign(importer, pretends, flat_constant(importer->flat, 1, 1));
    emit_label(importer, done);
    return emit_read(importer, pretends);
}
