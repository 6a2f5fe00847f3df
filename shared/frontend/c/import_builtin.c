/* LLVM's intrinsics, which stand for the compiler's built-ins, and inline assembly. */
#include <string.h>

#include "shared/frontend/c/importer.h"

/* A va_list of the System V ABI for x86-64, and the offsets that say "no registers are left". */
enum { VA_FLOAT_FIELD = 4, VA_STACK_FIELD = 8 };
enum { VA_INTEGERS_USED_UP = 48, VA_FLOATS_USED_UP = 176 };

static void ignore(Importer *importer, LLVMValueRef call) {
    (void)importer;
    (void)call;
}

static void import_identity(Importer *importer, LLVMValueRef call) {
    define(importer, call, operand(importer, call, 0));
}

static void import_zero(Importer *importer, LLVMValueRef call) {
    define(importer, call,
           flat_constant(importer->flat, type_width(importer, LLVMTypeOf(call)), 0));
}

static void import_guess(Importer *importer, LLVMValueRef call) {
    define(importer, call,
           emit_value(importer, type_width(importer, LLVMTypeOf(call)), (Op){.kind = OP_GUESS}));
}

static void import_trap(Importer *importer, LLVMValueRef call) {
    (void)call;
    emit(importer, (Op){.kind = OP_STOP});
}

static void import_assume(Importer *importer, LLVMValueRef call) {
    emit(importer, (Op){.kind = OP_REQUIRE, .a = operand(importer, call, 0)});
}

static void import_lifetime_start(Importer *importer, LLVMValueRef call) {
    import_lifetime(importer, LLVMGetOperand(call, 1), true);
}

static void import_lifetime_end(Importer *importer, LLVMValueRef call) {
    import_lifetime(importer, LLVMGetOperand(call, 1), false);
}

static void import_memcpy(Importer *importer, LLVMValueRef call) {
    import_block_operation(importer, call, "memcpy");
}

static void import_memmove(Importer *importer, LLVMValueRef call) {
    import_block_operation(importer, call, "memmove");
}

static void import_memset(Importer *importer, LLVMValueRef call) {
    import_block_operation(importer, call, "memset");
}

/* llvm.{s,u}{add,sub,mul}.with.overflow: from the sanitizer it is C's signed arithmetic, and from
 * __builtin_add_overflow and its kin, or on an atomic, it wraps. */
static void import_overflowing(Importer *importer, LLVMValueRef call) {
    const char *name = symbol_name(LLVMGetCalledValue(call)) + strlen("llvm.");
    unsigned index = name[1] == 'a' ? 0 : name[1] == 's' ? 1 : 2;
    unsigned mark =
        LLVMGetMDKindIDInContext(importer->module->context, "nosanitize", strlen("nosanitize"));
    bool is_checked = name[0] == 's' && LLVMGetMetadata(call, mark) != NULL;
    RegisterId left = operand(importer, call, 0);
    RegisterId right = operand(importer, call, 1);
    RegisterId value = emit_compute(importer, OPERATOR_ADD + index,
                                    is_checked && !updates_atomic(call), left, right);
    RegisterId overflows = is_checked ? flat_constant(importer->flat, 1, 0)
                                      : emit_compute(importer, OPERATOR_ADD_OVERFLOWS + index,
                                                     name[0] == 's', left, right);
    define_bundle(importer, call, (Bundle){{value, overflows}, 2});
}

static RegisterId like(Importer *importer, RegisterId model, Number value) {
    return flat_constant(importer->flat, flat_width(importer->flat, model), value);
}

static RegisterId bits_at(Importer *importer, RegisterId value, unsigned first, Number mask) {
    RegisterId shifted =
        emit_compute(importer, OPERATOR_SHIFT_RIGHT, false, value, like(importer, value, first));
    return emit_compute(importer, OPERATOR_AND, false, shifted, like(importer, value, mask));
}

static void import_population_count(Importer *importer, LLVMValueRef call) {
    RegisterId value = operand(importer, call, 0);
    RegisterId count = like(importer, value, 0);
    for (unsigned i = 0; i < flat_width(importer->flat, value); i++) {
        count = emit_compute(importer, OPERATOR_ADD, false, count, bits_at(importer, value, i, 1));
    }
    define(importer, call, count);
}

static void import_zero_count(Importer *importer, LLVMValueRef call) {
    bool is_leading = g_str_has_prefix(symbol_name(LLVMGetCalledValue(call)), "llvm.ctlz");
    RegisterId value = operand(importer, call, 0);
    unsigned width = flat_width(importer->flat, value);
    RegisterId count = like(importer, value, width);
    for (unsigned zeros = width; zeros-- > 0;) {
        RegisterId bit = bits_at(importer, value, is_leading ? width - 1 - zeros : zeros, 1);
        count = emit_select(importer, emit_not(importer, bit), count, like(importer, value, zeros));
    }
    define(importer, call, count);
}

static void import_byte_swap(Importer *importer, LLVMValueRef call) {
    RegisterId value = operand(importer, call, 0);
    RegisterId swapped = like(importer, value, 0);
    for (unsigned first = 0; first < flat_width(importer->flat, value); first += 8) {
        swapped =
            emit_compute(importer, OPERATOR_MULTIPLY, false, swapped, like(importer, value, 256));
        swapped = emit_compute(importer, OPERATOR_ADD, false, swapped,
                               bits_at(importer, value, first, 255));
    }
    define(importer, call, swapped);
}

/* llvm.fshl and llvm.fshr, which clang makes of rotations. The shift by 1 avoids one by the width.
 */
static void import_funnel_shift(Importer *importer, LLVMValueRef call) {
    bool is_left = g_str_has_prefix(symbol_name(LLVMGetCalledValue(call)), "llvm.fshl");
    Operator along = is_left ? OPERATOR_SHIFT_LEFT : OPERATOR_SHIFT_RIGHT;
    Operator against = is_left ? OPERATOR_SHIFT_RIGHT : OPERATOR_SHIFT_LEFT;
    RegisterId kept = operand(importer, call, !is_left);
    RegisterId last = like(importer, kept, flat_width(importer->flat, kept) - 1);
    RegisterId amount =
        emit_compute(importer, OPERATOR_AND, false, operand(importer, call, 2), last);
    RegisterId entering = emit_compute(importer, against, false, operand(importer, call, is_left),
                                       like(importer, kept, 1));
    entering = emit_compute(importer, against, false, entering,
                            emit_compute(importer, OPERATOR_SUBTRACT, false, last, amount));
    define(importer, call,
           emit_compute(importer, OPERATOR_ADD, false,
                        emit_compute(importer, along, false, kept, amount), entering));
}

static void import_absolute(Importer *importer, LLVMValueRef call) {
    RegisterId value = operand(importer, call, 0);
    RegisterId zero = like(importer, value, 0);
    RegisterId negated = emit_compute(importer, OPERATOR_SUBTRACT, true, zero, value);
    define(importer, call,
           emit_select(importer, emit_compute(importer, OPERATOR_LESS, true, value, zero), negated,
                       value));
}

static int64_t slot_size(const Importer *importer, const Argument *argument) {
    int64_t word = importer->flat->pointer_width / 8;
    int64_t size = argument->by_value != NULL
                       ? type_size(importer, argument->by_value)
                       : (flat_width(importer->flat, argument->value) + 7) / 8;
    return (size + word - 1) / word * word;
}

static void store_at(Importer *importer, RegisterId base, int64_t offset, RegisterId value) {
    emit(importer, (Op){.kind = OP_STORE, .a = emit_offset(importer, base, offset), .b = value});
}

/* Lays the variadic arguments out as both x86 ABIs pass them on the stack. */
static RegisterId emit_variadic_area(Importer *importer) {
    const Activation *activation = importer->at.activation;
    const GArray *arguments = activation->arguments;
    int64_t size = 0;
    for (unsigned i = LLVMCountParams(activation->function); i < arguments->len; i++) {
        size += slot_size(importer, &g_array_index(arguments, Argument, i));
    }
    RegisterId area = emit_scratch(importer, size);
    int64_t offset = 0;
    for (unsigned i = LLVMCountParams(activation->function); i < arguments->len; i++) {
        const Argument *argument = &g_array_index(arguments, Argument, i);
        if (argument->by_value != NULL) {
            emit_copy_of(importer, emit_offset(importer, area, offset), argument->value,
                         argument->by_value);
        } else {
            store_at(importer, area, offset, argument->value);
        }
        offset += slot_size(importer, argument);
    }
    return area;
}

static void import_va_start(Importer *importer, LLVMValueRef call) {
    Flat *flat = importer->flat;
    RegisterId list = operand(importer, call, 0);
    RegisterId area = emit_variadic_area(importer);
    if (flat->pointer_width == 32) {
        store_at(importer, list, 0, area);
    } else if (g_str_has_prefix(LLVMGetTarget(importer->module->module), "x86_64")) {
        store_at(importer, list, 0, flat_constant(flat, 32, VA_INTEGERS_USED_UP));
        store_at(importer, list, VA_FLOAT_FIELD, flat_constant(flat, 32, VA_FLOATS_USED_UP));
        store_at(importer, list, VA_STACK_FIELD, area);
    } else {
        emit_unsupported(importer, "va_start on this processor");
    }
}

static void import_va_copy(Importer *importer, LLVMValueRef call) {
    LLVMContextRef context = importer->module->context;
    LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
    LLVMTypeRef offset = LLVMInt32TypeInContext(context);
    LLVMTypeRef fields[] = {offset, offset, pointer};
    LLVMTypeRef list = importer->flat->pointer_width == 32
                           ? pointer
                           : LLVMStructTypeInContext(context, fields, G_N_ELEMENTS(fields), false);
    emit_copy_of(importer, operand(importer, call, 0), operand(importer, call, 1), list);
}

static const struct {
    const char *prefix; /* after "llvm." */
    void (*import)(Importer *importer, LLVMValueRef call);
} BUILTINS[] = {
    {"dbg.declare", import_declaration},
    {"lifetime.start", import_lifetime_start},
    {"lifetime.end", import_lifetime_end},
    {"sadd.with.overflow", import_overflowing},
    {"ssub.with.overflow", import_overflowing},
    {"smul.with.overflow", import_overflowing},
    {"uadd.with.overflow", import_overflowing},
    {"usub.with.overflow", import_overflowing},
    {"umul.with.overflow", import_overflowing},
    {"memcpy.", import_memcpy},
    {"memmove.", import_memmove},
    {"memset.", import_memset},
    {"stacksave", import_zero},
    {"stackrestore", import_stack_restore},
    {"threadlocal.address", import_identity},
    {"expect.", import_identity},
    {"is.constant", import_zero},
    {"assume", import_assume},
    {"trap", import_trap},
    {"va_start", import_va_start},
    {"va_copy", import_va_copy},
    {"ctpop.i", import_population_count},
    {"ctlz.i", import_zero_count},
    {"cttz.i", import_zero_count},
    {"bswap.i", import_byte_swap},
    {"fshl.i", import_funnel_shift},
    {"fshr.i", import_funnel_shift},
    {"objectsize", import_guess},
    {"abs.i", import_absolute},
    {"is.fpclass", import_guess},
    {"readcyclecounter", import_guess},
    {"dbg.", ignore},
    {"va_end", ignore},
    {"prefetch", ignore},
    {"x86.sse2.pause", ignore},
};

void import_builtin(Importer *importer, LLVMValueRef call, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(BUILTINS); i++) {
        if (g_str_has_prefix(name + strlen("llvm."), BUILTINS[i].prefix)) {
            BUILTINS[i].import(importer, call);
            return;
        }
    }
    LLVMTypeKind result = LLVMGetTypeKind(LLVMTypeOf(call));
    if (result == LLVMFloatTypeKind || result == LLVMDoubleTypeKind) {
        import_guess(importer, call);
    } else {
        emit_unsupported(importer, "the built-in '%s'", name);
    }
}

/* Fences and pauses change nothing under sequential consistency. */
static bool is_harmless(const char *assembly) {
    return g_regex_match_simple("^(\\s|;|\\b(rep|nop|pause|[lsm]fence)\\b)*$", assembly,
                                G_REGEX_CASELESS, 0);
}

void import_assembly(Importer *importer, LLVMValueRef call) {
    size_t length = 0;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    g_autofree char *assembly = g_strndup(length == 0 ? "" : text, length);
    if (length > 0 && !is_harmless(assembly)) {
        emit_unsupported(importer, "inline assembly");
        return;
    }
    text = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    g_autofree char *constraints = g_strndup(text, length);
    Bundle outputs = new_bundle(importer, LLVMTypeOf(call), REGISTER_VALUE);
    if (outputs.count == 1 && LLVMGetNumArgOperands(call) == 1 && strstr(constraints, ",0")) {
        import_identity(importer, call);
    } else if (outputs.count > 0) {
        emit_unsupported(importer, "inline assembly with outputs");
    }
}
