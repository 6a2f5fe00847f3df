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

static bool checks_threads(const Importer *importer) {
    GHashTable *names = importer->module->used_names;
    return importer->flat->checks_orders && (g_hash_table_contains(names, "pthread_create") ||
                                             g_hash_table_contains(names, "thrd_create"));
}

/* Any load could be taken as a poll. It pays for one in the condition of a loop, such as a flag. */
static bool is_poll(const Importer *importer, LLVMValueRef access) {
    const char *block = LLVMGetBasicBlockName(LLVMGetInstructionParent(access));
    return LLVMIsALoadInst(access) && order_of(access) == LLVMAtomicOrderingMonotonic &&
           LLVMGetTypeKind(LLVMTypeOf(access)) == LLVMIntegerTypeKind &&
           (g_str_has_prefix(block, "while.cond") || g_str_has_prefix(block, "do.cond")) &&
           checks_threads(importer);
}

void import_order(Importer *importer, LLVMValueRef access, Op *op) {
    op->is_atomic = order_of(access) != LLVMAtomicOrderingNotAtomic;
    op->is_poll = is_poll(importer, access);
    op->strength = strength_of(access);
    if (op->strength != STRENGTH_FULL && importer->flat->weak_order.line == 0) {
        importer->flat->weak_order = importer->at.position;
    }
    if (op->is_atomic && !op->is_poll && importer->flat->checks_orders) {
        op->use = use_of(importer, access);
        emit(importer,
             (Op){.kind = OP_ANNOUNCE, .a = op->a, .b = op->use, .strength = op->strength});
    }
}

/* `real`; or a guess, which only the runs read that have it. */
static RegisterId real_or_guess(Importer *importer, RegisterId real) {
    unsigned width = flat_width(importer->flat, real);
    RegisterId result = new_variable(importer, width);
    Label doubt = new_label(importer);
    Label done = new_label(importer);
    emit_assign(importer, result, real);
    emit_branch(importer, emit_value(importer, 1, (Op){.kind = OP_ARBITRARY}), doubt, done);
    emit_label(importer, doubt);
    emit_assign(
        importer, result,
        emit_value(importer, width,
                   (Op){.kind = OP_GUESS, .text = g_intern_static_string(WEAK_ORDER_MESSAGE)}));
    emit_label(importer, done);
    return emit_read(importer, result);
}

RegisterId emit_polled(Importer *importer, const Op *load, RegisterId value) {
    return load->is_poll ? real_or_guess(importer, value) : value;
}

RegisterId emit_pretence(Importer *importer, LLVMValueRef access) {
    RegisterId never = flat_constant(importer->flat, 1, 0);
    if (!may_take_lock(access) || !checks_threads(importer)) {
        return never;
    }
    return emit_compute(importer, OPERATOR_AND, false, takes_lock(importer, access),
                        real_or_guess(importer, never));
}
