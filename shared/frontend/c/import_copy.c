/* Copying and filling blocks. Small ones go member by member, so that no cell is cut into bytes. */
#include <string.h>

#include "shared/frontend/c/importer.h"

enum { MAX_EXPANDED_BYTES = 512, WORD_BYTES = 4 };

static LLVMTypeRef declared_type(LLVMValueRef pointer) {
    if (LLVMIsAAllocaInst(pointer)) {
        return LLVMGetAllocatedType(pointer);
    }
    if (LLVMIsAGlobalVariable(pointer)) {
        return LLVMGlobalGetValueType(pointer);
    }
    if (!LLVMIsAGetElementPtrInst(pointer)) {
        return NULL;
    }
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    for (int i = 2; i < LLVMGetNumOperands(pointer); i++) {
        LLVMValueRef index = LLVMGetOperand(pointer, (unsigned)i);
        type = LLVMGetTypeKind(type) == LLVMStructTypeKind
                   ? LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(index))
                   : LLVMGetElementType(type);
    }
    return type;
}

static void append_units(GArray *pieces, int64_t from, int64_t to, int64_t unit) {
    while (from < to) {
        int64_t size = (int64_t)number_gcd(number_gcd(from, unit), to - from < unit ? 1 : unit);
        g_array_append_val(pieces, ((Leaf){from, (unsigned)size * 8}));
        from += size;
    }
}

/* The members of `type`, if there is one, and units for what lies between them: padding in one
 * member of a union may be data in another. */
static GArray *pieces_of(const Importer *importer, LLVMTypeRef type, int64_t size, int64_t unit) {
    g_autoptr(GArray) leaves = g_array_new(false, false, sizeof(Leaf));
    GArray *pieces = g_array_new(false, false, sizeof(Leaf));
    int64_t end = 0;
    if (type != NULL) {
        type_leaves(importer, type, 0, leaves);
    }
    for (unsigned i = 0; i < leaves->len; i++) {
        Leaf leaf = g_array_index(leaves, Leaf, i);
        leaf.width = (leaf.width + 7) / 8 * 8;
        append_units(pieces, end, leaf.offset, unit);
        g_array_append_val(pieces, leaf);
        end = leaf.offset + (leaf.width / 8);
    }
    append_units(pieces, end, size, unit);
    return pieces;
}

/* All loads come first, so that the blocks may overlap. */
static void copy_pieces(Importer *importer, RegisterId to, RegisterId from, const GArray *pieces) {
    g_autofree RegisterId *values = g_new(RegisterId, pieces->len);
    for (unsigned i = 0; i < pieces->len; i++) {
        Leaf piece = g_array_index(pieces, Leaf, i);
        values[i] =
            emit_value(importer, piece.width,
                       (Op){.kind = OP_LOAD, .a = emit_offset(importer, from, piece.offset)});
    }
    for (unsigned i = 0; i < pieces->len; i++) {
        RegisterId address = emit_offset(importer, to, g_array_index(pieces, Leaf, i).offset);
        emit(importer, (Op){.kind = OP_STORE, .a = address, .b = values[i]});
    }
}

static void fill_pieces(Importer *importer, RegisterId to, RegisterId byte, const GArray *pieces) {
    for (unsigned i = 0; i < pieces->len; i++) {
        Leaf piece = g_array_index(pieces, Leaf, i);
        RegisterId ones = flat_constant(importer->flat, piece.width,
                                        (number_power_of_two(piece.width) - 1) / 255);
        RegisterId value = emit_compute(importer, OPERATOR_MULTIPLY, false,
                                        emit_resize(importer, byte, piece.width, false), ones);
        emit(importer,
             (Op){.kind = OP_STORE, .a = emit_offset(importer, to, piece.offset), .b = value});
    }
}

static void call_model(Importer *importer, const char *name, int64_t unit,
                       const RegisterId operands[3]) {
    g_autofree char *model =
        unit > 1 ? g_strdup_printf("__facet_%s_%d", name, (int)unit) : g_strdup(name);
    g_autoptr(GArray) arguments = arguments_new(3, operands);
    emit_call(importer, LLVMGetNamedFunction(importer->module->module, model), arguments);
}

void emit_copy_of(Importer *importer, RegisterId to, RegisterId from, LLVMTypeRef type) {
    int64_t size = type_size(importer, type);
    if (size <= MAX_EXPANDED_BYTES) {
        g_autoptr(GArray) pieces = pieces_of(importer, type, size, WORD_BYTES);
        copy_pieces(importer, to, from, pieces);
        return;
    }
    RegisterId bytes = flat_constant(importer->flat, importer->flat->pointer_width, size);
    call_model(importer, "memcpy", (int64_t)number_gcd(size, WORD_BYTES),
               (RegisterId[]){to, from, bytes});
}

static int64_t alignment_of(LLVMValueRef call, unsigned argument) {
    unsigned kind = LLVMGetEnumAttributeKindForName("align", strlen("align"));
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(call, argument + 1, kind);
    return attribute == NULL ? 1 : (int64_t)LLVMGetEnumAttributeValue(attribute);
}

/* The size of the cells that the block most likely consists of. */
static int64_t likely_unit(const Importer *importer, LLVMValueRef call) {
    LLVMTypeRef type = declared_type(LLVMGetOperand(call, 0));
    while (type != NULL && LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        type = LLVMGetElementType(type);
    }
    if (type != NULL && type_width(importer, type) > 0) {
        return type_size(importer, type);
    }
    int64_t alignment = alignment_of(call, 0);
    return alignment == 1 ? WORD_BYTES : MIN(alignment, importer->flat->pointer_width / 8);
}

static LLVMTypeRef type_of_size(const Importer *importer, LLVMValueRef call, int64_t size) {
    for (unsigned i = 0; i < 2; i++) {
        LLVMTypeRef type = declared_type(LLVMGetOperand(call, i));
        if (type != NULL && LLVMTypeIsSized(type) && type_size(importer, type) == size) {
            return type;
        }
    }
    return NULL;
}

void import_block_operation(Importer *importer, LLVMValueRef call, const char *name) {
    const Flat *flat = importer->flat;
    RegisterId operands[] = {operand(importer, call, 0), operand(importer, call, 1),
                             operand(importer, call, 2)};
    const Register size = *flat_register(flat, operands[2]);
    bool is_constant = flat_is_number(flat, operands[2]) && size.constant >= 0;
    int64_t unit = likely_unit(importer, call);
    if (is_constant && size.constant > 0) {
        check_indexes_of_access(importer, LLVMGetOperand(call, 0));
        check_indexes_of_access(importer, LLVMGetOperand(call, 1));
    }
    if (strcmp(name, "memcpy") == 0) {
        emit(importer,
             (Op){.kind = OP_APART, .a = operands[0], .b = operands[1], .c = operands[2]});
    }
    if (!is_constant || size.constant > MAX_EXPANDED_BYTES) {
        call_model(importer, name,
                   (int64_t)number_gcd(unit, is_constant ? size.constant : size.factor), operands);
        return;
    }
    int64_t bytes = (int64_t)size.constant;
    g_autoptr(GArray) pieces =
        pieces_of(importer, type_of_size(importer, call, bytes), bytes, unit);
    (strcmp(name, "memset") == 0 ? fill_pieces : copy_pieces)(importer, operands[0], operands[1],
                                                              pieces);
}
