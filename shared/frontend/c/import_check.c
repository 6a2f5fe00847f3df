/* The checks of arithmetic that clang's sanitizer puts in, and those that it leaves out. */
#include "shared/frontend/c/importer.h"

/* The operands of the handler for shifts, and the fields of what the first one points to. */
enum { SHIFT_DATA, SHIFT_LEFT, SHIFT_RIGHT };
enum { DATA_LEFT_TYPE = 1, TYPE_INFO = 1 };

/* The call that a block makes if it reports a failed check, else NULL. */
static LLVMValueRef report_in(LLVMBasicBlockRef block) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    LLVMValueRef call = LLVMIsAUnreachableInst(last) ? LLVMGetPreviousInstruction(last) : NULL;
    if (!LLVMIsACallInst(call)) {
        return NULL;
    }
    const char *name = symbol_name(LLVMGetCalledValue(call));
    return g_str_equal(name, "llvm.ubsantrap") || g_str_has_prefix(name, "__ubsan_handle_shift_")
               ? call
               : NULL;
}

bool is_check(LLVMValueRef instruction) {
    return LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction) &&
           report_in(LLVMGetSuccessor(instruction, 1)) != NULL;
}

/* A value that is wider than a pointer is handed over in memory. */
static LLVMValueRef handed_over(LLVMValueRef report, unsigned index) {
    LLVMValueRef value = LLVMGetOperand(report, index);
    return LLVMIsAPtrToIntInst(value) ? LLVMGetOperand(LLVMGetPreviousInstruction(value), 0)
                                      : value;
}

static unsigned shifted_width(LLVMValueRef report) {
    LLVMValueRef data = LLVMGetInitializer(LLVMGetOperand(report, SHIFT_DATA));
    LLVMValueRef type = LLVMGetInitializer(LLVMGetAggregateElement(data, DATA_LEFT_TYPE));
    return 1U << (LLVMConstIntGetZExtValue(LLVMGetAggregateElement(type, TYPE_INFO)) >> 1U);
}

/* The sanitizer also objects when a negative number is shifted, which is no overflow. So its check
 * only tells us that the shift is signed, and the operands of one that clang has folded. */
static void import_shift_check(Importer *importer, LLVMValueRef report, LLVMValueRef next) {
    LLVMValueRef left = handed_over(report, SHIFT_LEFT);
    LLVMValueRef right = handed_over(report, SHIFT_RIGHT);
    unsigned width = shifted_width(report);
    if (width > MAX_INTEGER_WIDTH) {
        emit_unsupported(importer, "a value wider than 64 bits");
    } else if (LLVMIsAConstantInt(left) && LLVMIsAConstantInt(right)) {
        emit_compute(importer, OPERATOR_SHIFT_LEFT, true,
                     flat_constant(importer->flat, width, LLVMConstIntGetZExtValue(left)),
                     flat_constant(importer->flat, width, LLVMConstIntGetZExtValue(right)));
    } else if (LLVMGetInstructionOpcode(next) == LLVMShl && !updates_atomic(next)) {
        importer->signed_shift = next;
    }
}

void import_check(Importer *importer, LLVMValueRef branch) {
    LLVMValueRef report = report_in(LLVMGetSuccessor(branch, 1));
    LLVMValueRef next = LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 0));
    if (!LLVMIsAIntrinsicInst(report)) {
        import_shift_check(importer, report, next);
        return;
    }
    RegisterId fits = register_of(importer, LLVMGetCondition(branch));
    bool always_fits =
        flat_is_number(importer->flat, fits) && flat_register(importer->flat, fits)->constant != 0;
    if (!always_fits && !updates_atomic(next)) {
        emit(importer, (Op){.kind = OP_REQUIRE,
                            .a = fits,
                            .property = PROPERTY_NO_OVERFLOW,
                            .text = "signed integer overflow"});
    }
}

static bool is_named(LLVMValueRef value, const char *prefix) {
    return g_str_has_prefix(symbol_name(value), prefix);
}

/* C makes an unsigned bit-field of 31 bits an int before it adds 1, but clang does not. */
static bool increments_widest_field(LLVMValueRef sum) {
    LLVMValueRef field = LLVMGetOperand(sum, 0);
    field = LLVMIsATruncInst(field) ? LLVMGetOperand(field, 0) : field;
    if (!is_named(sum, "inc") || !LLVMIsABinaryOperator(field) || !is_named(field, "bf.") ||
        LLVMGetIntTypeWidth(LLVMTypeOf(sum)) != 32) {
        return false;
    }
    LLVMValueRef amount = LLVMIsAConstantInt(LLVMGetOperand(field, 1));
    LLVMOpcode opcode = LLVMGetInstructionOpcode(field);
    return amount != NULL && (opcode == LLVMAnd || opcode == LLVMLShr) &&
           LLVMConstIntGetZExtValue(amount) ==
               (opcode == LLVMAnd ? INT32_MAX : LLVMGetIntTypeWidth(LLVMTypeOf(field)) - 31);
}

bool is_signed_arithmetic(Importer *importer, LLVMValueRef expression) {
    static const char *const COMPLEX_PARTS[] = {"add.r", "sub.r", "mul.r", "neg.r"};
    if (!LLVMIsAInstruction(expression)) {
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(COMPLEX_PARTS); i++) {
        if (is_named(expression, COMPLEX_PARTS[i]) &&
            (importer->flat->properties & PROPERTY_NO_OVERFLOW)) {
            emit_unsupported(importer, "arithmetic on complex integers");
        }
    }
    return LLVMGetNSW(expression) || increments_widest_field(expression);
}

void check_narrowed_index(Importer *importer, LLVMValueRef truncation, RegisterId narrow) {
    if ((importer->flat->properties & PROPERTY_VALID_DEREF) &&
        (is_named(truncation, "idxprom") || is_named(truncation, "idx.ext"))) {
        RegisterId wide = operand(importer, truncation, 0);
        RegisterId restored = emit_resize(importer, narrow, flat_width(importer->flat, wide), true);
        emit(importer, (Op){.kind = OP_SUPPORTED_IF,
                            .a = emit_compute(importer, OPERATOR_EQUAL, false, wide, restored),
                            .text = "an index that does not fit in a pointer"});
    }
}
