/* The instructions that do not end a block. */
#include "shared/frontend/c/importer.h"

static RegisterId import_comparison(Importer *importer, LLVMValueRef comparison) {
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    RegisterId left = operand(importer, comparison, 0);
    RegisterId right = operand(importer, comparison, 1);
    bool is_signed = predicate >= LLVMIntSGT;
    bool is_equality = predicate == LLVMIntEQ || predicate == LLVMIntNE;
    bool is_swapped = predicate == LLVMIntUGT || predicate == LLVMIntSGT ||
                      predicate == LLVMIntULE || predicate == LLVMIntSLE;
    bool is_negated = predicate == LLVMIntNE || predicate == LLVMIntUGE ||
                      predicate == LLVMIntSGE || predicate == LLVMIntULE || predicate == LLVMIntSLE;
    RegisterId holds =
        emit_compute(importer, is_equality ? OPERATOR_EQUAL : OPERATOR_LESS, is_signed,
                     is_swapped ? right : left, is_swapped ? left : right);
    return is_negated ? emit_not(importer, holds) : holds;
}

static RegisterId binary(Importer *importer, LLVMValueRef expression, Operator operation,
                         bool is_signed) {
    RegisterId left = operand(importer, expression, 0);
    return emit_compute(importer, operation, is_signed, left, operand(importer, expression, 1));
}

static RegisterId ring(Importer *importer, LLVMValueRef expression, Operator operation) {
    return binary(importer, expression, operation, is_signed_arithmetic(importer, expression));
}

/* On an atomic, INT_MIN / -1 wraps: a division by -1 becomes one of the negative by 1. */
static RegisterId signed_division(Importer *importer, LLVMValueRef expression, Operator operation) {
    RegisterId left = operand(importer, expression, 0);
    RegisterId right = operand(importer, expression, 1);
    if (updates_atomic(expression)) {
        Flat *flat = importer->flat;
        unsigned width = flat_width(flat, left);
        RegisterId negates =
            emit_compute(importer, OPERATOR_EQUAL, false, right, flat_constant(flat, width, -1));
        RegisterId negative =
            emit_compute(importer, OPERATOR_SUBTRACT, false, flat_constant(flat, width, 0), left);
        left = emit_select(importer, negates, negative, left);
        right = emit_select(importer, negates, flat_constant(flat, width, 1), right);
    }
    return emit_compute(importer, operation, true, left, right);
}

static RegisterId truncation(Importer *importer, LLVMValueRef expression, unsigned width) {
    RegisterId value = operand(importer, expression, 0);
    if (narrows_to_atomic_bool(expression)) {
        value = emit_not(importer, emit_not(importer, value));
    }
    value = emit_resize(importer, value, width, false);
    check_narrowed_index(importer, expression, value);
    return value;
}

RegisterId import_expression(Importer *importer, LLVMValueRef expression, LLVMOpcode opcode) {
    unsigned width = type_width(importer, LLVMTypeOf(expression));
    if (LLVMGetTypeKind(LLVMTypeOf(expression)) == LLVMVectorTypeKind && opcode != LLVMBitCast) {
        return 0;
    }
    switch (opcode) {
    case LLVMAdd: return ring(importer, expression, OPERATOR_ADD);
    case LLVMSub: return ring(importer, expression, OPERATOR_SUBTRACT);
    case LLVMMul: return ring(importer, expression, OPERATOR_MULTIPLY);
    case LLVMUDiv: return binary(importer, expression, OPERATOR_DIVIDE, false);
    case LLVMSDiv: return signed_division(importer, expression, OPERATOR_DIVIDE);
    case LLVMURem: return binary(importer, expression, OPERATOR_REMAINDER, false);
    case LLVMSRem: return signed_division(importer, expression, OPERATOR_REMAINDER);
    case LLVMShl:
        return binary(importer, expression, OPERATOR_SHIFT_LEFT,
                      expression == importer->signed_shift);
    case LLVMLShr: return binary(importer, expression, OPERATOR_SHIFT_RIGHT, false);
    case LLVMAShr: return binary(importer, expression, OPERATOR_SHIFT_RIGHT, true);
    case LLVMAnd: return binary(importer, expression, OPERATOR_AND, false);
    case LLVMOr: return binary(importer, expression, OPERATOR_OR, false);
    case LLVMXor: return binary(importer, expression, OPERATOR_XOR, false);
    case LLVMICmp: return import_comparison(importer, expression);
    case LLVMGetElementPtr: return import_address(importer, expression);
    case LLVMTrunc: return truncation(importer, expression, width);
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMBitCast:
    case LLVMFreeze:
        return emit_resize(importer, operand(importer, expression, 0), width,
                           opcode == LLVMSExt || widens_signed_atomic(importer, expression));
    case LLVMSelect:
        return emit_select(importer, operand(importer, expression, 0),
                           operand(importer, expression, 1), operand(importer, expression, 2));
    case LLVMFNeg:
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFRem:
    case LLVMFCmp:
    case LLVMFPToUI:
    case LLVMFPToSI:
    case LLVMUIToFP:
    case LLVMSIToFP:
    case LLVMFPTrunc:
    case LLVMFPExt: return emit_value(importer, width, (Op){.kind = OP_GUESS});
    default: return 0;
    }
}

static void import_member(Importer *importer, LLVMValueRef instruction, bool is_insertion) {
    Bundle whole = bundle_of(importer, LLVMGetOperand(instruction, 0));
    unsigned index = LLVMGetIndices(instruction)[0];
    if (is_insertion) {
        whole.parts[index] = operand(importer, instruction, 1);
        define_bundle(importer, instruction, whole);
    } else {
        define(importer, instruction, whole.parts[index]);
    }
}

static bool has_supported_types(const Importer *importer, LLVMValueRef instruction) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        if (!type_is_supported(importer, LLVMTypeOf(LLVMGetOperand(instruction, (unsigned)i)))) {
            return false;
        }
    }
    return type_is_supported(importer, LLVMTypeOf(instruction));
}

static void import_value(Importer *importer, LLVMValueRef instruction, LLVMOpcode opcode) {
    bool is_scalar = type_width(importer, LLVMTypeOf(instruction)) > 0;
    RegisterId value = is_scalar ? import_expression(importer, instruction, opcode) : 0;
    if (value == 0) {
        emit_unsupported(importer, "a vector operation, or another that is not standard C");
    } else {
        define(importer, instruction, value);
    }
}

void import_instruction(Importer *importer, LLVMValueRef instruction) {
    if (!has_supported_types(importer, instruction)) {
        emit_unsupported(importer, "a value wider than 64 bits");
        return;
    }
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    switch (opcode) {
    case LLVMAlloca: import_alloca(importer, instruction); break;
    case LLVMLoad: import_load(importer, instruction); break;
    case LLVMStore: import_store(importer, instruction); break;
    case LLVMAtomicRMW: import_read_modify_write(importer, instruction); break;
    case LLVMAtomicCmpXchg: import_compare_exchange(importer, instruction); break;
    case LLVMCall: import_call(importer, instruction); break;
    case LLVMExtractValue:
    case LLVMInsertValue: import_member(importer, instruction, opcode == LLVMInsertValue); break;
    case LLVMFence: break; /* every schedule is sequentially consistent already */
    default: import_value(importer, instruction, opcode); break;
    }
}
