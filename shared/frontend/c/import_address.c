/* Addresses of members and elements, and what the source calls them. */
#include "shared/frontend/c/importer.h"

/* One index of a getelementptr. */
typedef struct {
    LLVMValueRef value; /* NULL if constant */
    int64_t scale;
    int64_t count; /* of the array's elements */
    bool is_in_array;
} Index;

/* Returns the constant part of the offset, and appends the other indexes. */
static int64_t split_indexes(const Importer *importer, LLVMValueRef pointer, GArray *indexes) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    uint64_t offset = 0;
    for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
        LLVMValueRef value = LLVMGetOperand(pointer, (unsigned)i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned member = (unsigned)LLVMConstIntGetZExtValue(value);
            offset += LLVMOffsetOfElement(importer->layout, type, member);
            type = LLVMStructGetTypeAtIndex(type, member);
            continue;
        }
        bool is_array = i > 1 && LLVMGetTypeKind(type) == LLVMArrayTypeKind;
        Index index = {value, 0, is_array ? (int64_t)LLVMGetArrayLength2(type) : 0, is_array};
        type = i > 1 ? LLVMGetElementType(type) : type;
        index.scale = type_size(importer, type);
        if (LLVMIsAConstantInt(value)) {
            offset += (uint64_t)LLVMConstIntGetSExtValue(value) * (uint64_t)index.scale;
        } else {
            g_array_append_val(indexes, index);
        }
    }
    return (int64_t)offset;
}

static bool is_element_pointer(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

static bool is_access_to(LLVMValueRef user, LLVMValueRef pointer) {
    return LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user) ||
           (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer) ||
           ((LLVMIsAAtomicRMWInst(user) || LLVMIsAAtomicCmpXchgInst(user)) &&
            LLVMGetOperand(user, 0) == pointer);
}

static bool is_only_dereferenced(LLVMValueRef pointer) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use != NULL; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_member = LLVMIsAGetElementPtrInst(user) && LLVMGetNumOperands(user) == 3 &&
                         LLVMIsNull(LLVMGetOperand(user, 1)) && is_only_dereferenced(user);
        /* A block operation of some other size may be empty. */
        bool may_be_empty =
            LLVMIsAMemIntrinsic(user) && !LLVMIsAConstantInt(LLVMGetOperand(user, 2));
        if (!is_member && (!is_access_to(user, pointer) || may_be_empty)) {
            return false;
        }
    }
    return true;
}

typedef enum {
    ARRAY_WHOLE,    /* an object of its own, or not known to be a member */
    ARRAY_MEMBER,   /* of a structure, and as long as it is declared */
    ARRAY_DOUBTFUL, /* either: what follows it may be a member or padding */
    ARRAY_FLEXIBLE, /* it goes on to the end of its object */
} ArrayKind;

static bool is_member_pointer(LLVMValueRef pointer) {
    return is_element_pointer(pointer) && LLVMGetNumOperands(pointer) == 3 &&
           LLVMGetTypeKind(LLVMGetGEPSourceElementType(pointer)) == LLVMStructTypeKind &&
           LLVMIsNull(LLVMGetOperand(pointer, 1));
}

static bool is_last_member(LLVMValueRef pointer) {
    return is_member_pointer(pointer) &&
           LLVMConstIntGetZExtValue(LLVMGetOperand(pointer, 2)) + 1 ==
               LLVMCountStructElementTypes(LLVMGetGEPSourceElementType(pointer));
}

/* Whether this is the last member of the last member, and so on, of what a pointer points to. */
static bool may_end_a_block(LLVMValueRef pointer) {
    for (; is_member_pointer(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        if (!is_last_member(pointer)) {
            return false;
        }
    }
    bool is_element = is_element_pointer(pointer) &&
                      LLVMGetTypeKind(LLVMGetGEPSourceElementType(pointer)) == LLVMArrayTypeKind;
    return !is_element && !LLVMIsAAllocaInst(pointer) && !LLVMIsAGlobalVariable(pointer);
}

/* LLVM shows the padding at a structure's end as one more member, of bytes. */
static bool may_precede_padding(LLVMValueRef pointer) {
    LLVMTypeRef outer = LLVMGetGEPSourceElementType(pointer);
    unsigned next = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(pointer, 2)) + 1;
    if (next + 1 != LLVMCountStructElementTypes(outer)) {
        return false;
    }
    LLVMTypeRef last = LLVMStructGetTypeAtIndex(outer, next);
    last = LLVMGetTypeKind(last) == LLVMArrayTypeKind ? LLVMGetElementType(last) : last;
    return last == LLVMInt8TypeInContext(LLVMGetTypeContext(last)) &&
           may_end_a_block(LLVMGetOperand(pointer, 0));
}

/* Older programs declare a flexible member with one element. */
static ArrayKind kind_of_array(const Importer *importer, LLVMValueRef base, int64_t count,
                               int64_t size) {
    if (is_member_pointer(base) && count == 1 && may_precede_padding(base)) {
        return ARRAY_DOUBTFUL;
    }
    if (is_member_pointer(base)) {
        return size == 0 || (count == 1 && may_end_a_block(base)) ? ARRAY_FLEXIBLE : ARRAY_MEMBER;
    }
    bool is_first_member = LLVMIsAGlobalVariable(base) && !LLVMIsDeclaration(base) && size > 0 &&
                           LLVMGetTypeKind(LLVMGlobalGetValueType(base)) == LLVMStructTypeKind &&
                           type_size(importer, LLVMGlobalGetValueType(base)) > size;
    return is_first_member ? ARRAY_MEMBER : ARRAY_WHOLE;
}

/* How many values the index may have, from 0 on; or 0 if any will do. An address that is only
 * computed may be that of the array's end, which merges in one more cell for scalars, and no
 * other member after the last. */
static int64_t index_limit(const Importer *importer, LLVMValueRef pointer, Index index) {
    enum { MAX_FLEXIBLE_BITS = 40, MAX_SCALAR_BYTES = 8 };
    if (!index.is_in_array || index.scale == 0) {
        return 0;
    }
    LLVMValueRef base = LLVMGetOperand(pointer, 0);
    switch (kind_of_array(importer, base, index.count, index.count * index.scale)) {
    case ARRAY_DOUBTFUL:
    case ARRAY_MEMBER:
        return index.count + ((index.scale <= MAX_SCALAR_BYTES || is_last_member(base)) &&
                              !is_only_dereferenced(pointer));
    case ARRAY_FLEXIBLE:
        return ((INT64_C(1) << MIN(importer->flat->pointer_width - 1, MAX_FLEXIBLE_BITS)) - 1) /
               index.scale;
    default: return 0;
    }
}

static RegisterId index_value(Importer *importer, LLVMValueRef index) {
    return emit_resize(importer, register_of(importer, index), importer->flat->pointer_width, true);
}

static RegisterId index_constant(Importer *importer, int64_t value) {
    return flat_constant(importer->flat, importer->flat->pointer_width, value);
}

static void check_index(Importer *importer, RegisterId value, RegisterId end, bool is_access) {
    RegisterId zero = index_constant(importer, 0);
    RegisterId fits = emit_compute(
        importer, OPERATOR_AND, false, emit_compute(importer, OPERATOR_LESS, true, value, end),
        emit_not(importer, emit_compute(importer, OPERATOR_LESS, true, value, zero)));
    emit(importer, (Op){.kind = is_access ? OP_REQUIRE : OP_SUPPORTED_IF,
                        .a = fits,
                        .property = is_access ? PROPERTY_VALID_DEREF : 0,
                        .text = is_access ? "an index is outside its array"
                                          : "the address of an element outside a member array"});
}

/* Indexing past a member array is undefined even within the object. Checking that here is what
 * lets the other members be variables of their own. */
static RegisterId emit_index(Importer *importer, LLVMValueRef pointer, RegisterId base,
                             Index index) {
    unsigned width = importer->flat->pointer_width;
    RegisterId value = index_value(importer, index.value);
    int64_t limit = index_limit(importer, pointer, index);
    if (limit > 0) {
        bool is_doubtful = kind_of_array(importer, LLVMGetOperand(pointer, 0), index.count,
                                         index.count * index.scale) == ARRAY_DOUBTFUL;
        check_index(importer, value, index_constant(importer, limit),
                    !is_doubtful && is_only_dereferenced(pointer));
    }
    return emit_value(
        importer, width,
        (Op){.kind = OP_OFFSET, .a = base, .b = value, .scale = index.scale, .count = limit});
}

/* Whether an array of `size` bytes at `base` may be part of something larger: a row, or a member of
 * a union. clang folds the address of a global's first row into that of the global. */
static bool may_be_part(const Importer *importer, LLVMValueRef base, int64_t count, int64_t size) {
    if (LLVMIsAGlobalVariable(base) || LLVMIsAAllocaInst(base)) {
        LLVMTypeRef whole =
            LLVMIsAAllocaInst(base) ? LLVMGetAllocatedType(base) : LLVMGlobalGetValueType(base);
        return !LLVMTypeIsSized(whole) || type_size(importer, whole) > size;
    }
    return count > 1 || (is_element_pointer(base) &&
                         LLVMGetTypeKind(LLVMGetGEPSourceElementType(base)) == LLVMArrayTypeKind);
}

static void check_index_of_fixed_array(Importer *importer, LLVMValueRef address) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    LLVMValueRef base = LLVMGetOperand(address, 0);
    LLVMValueRef index = LLVMGetOperand(address, 2);
    int64_t size = type_size(importer, type);
    int64_t count = (int64_t)LLVMGetArrayLength2(type);
    bool is_constant = LLVMIsAConstantInt(index) != NULL;
    if (size == 0 || (is_constant && LLVMConstIntGetZExtValue(index) < (uint64_t)count)) {
        return;
    }
    ArrayKind kind = kind_of_array(importer, base, count, size);
    if (kind == ARRAY_WHOLE ? may_be_part(importer, base, count, size)
                            : kind != ARRAY_FLEXIBLE && is_constant) {
        check_index(importer, index_value(importer, index), index_constant(importer, count),
                    kind != ARRAY_DOUBTFUL);
    }
}

/* A row of variable length starts at a product of clang's own, whose second factor is that length.
 * The program's signed products are calls of the sanitizer's instead. */
static void check_index_of_variable_row(Importer *importer, LLVMValueRef address) {
    LLVMValueRef row = LLVMIsAGetElementPtrInst(LLVMGetOperand(address, 0));
    LLVMValueRef start = row == NULL ? NULL : LLVMIsAInstruction(LLVMGetOperand(row, 1));
    if (start != NULL && LLVMGetInstructionOpcode(start) == LLVMMul && LLVMGetNSW(start) &&
        LLVMGetGEPSourceElementType(row) == LLVMGetGEPSourceElementType(address) &&
        g_str_has_prefix(symbol_name(row), "arrayidx")) {
        check_index(importer, index_value(importer, LLVMGetOperand(address, 1)),
                    index_value(importer, LLVMGetOperand(start, 1)), true);
        check_index_of_variable_row(importer, row);
    }
}

/* What emit_index leaves, as regions do not rest on it: constant indexes, and those into rows. */
void check_indexes_of_access(Importer *importer, LLVMValueRef address) {
    if ((importer->flat->properties & PROPERTY_VALID_DEREF) == 0 ||
        importer->at.activation->is_library) {
        return;
    }
    for (; is_element_pointer(address) && LLVMGetNumOperands(address) == 3 &&
           LLVMIsNull(LLVMGetOperand(address, 1));
         address = LLVMGetOperand(address, 0)) {
        if (LLVMGetTypeKind(LLVMGetGEPSourceElementType(address)) == LLVMArrayTypeKind) {
            check_index_of_fixed_array(importer, address);
        }
    }
    if (LLVMIsAGetElementPtrInst(address)) {
        check_index_of_variable_row(importer, address);
    }
}

RegisterId import_address(Importer *importer, LLVMValueRef element_pointer) {
    g_autoptr(GArray) indexes = g_array_new(false, false, sizeof(Index));
    int64_t offset = split_indexes(importer, element_pointer, indexes);
    RegisterId address = emit_offset(importer, operand(importer, element_pointer, 0), offset);
    for (unsigned i = 0; i < indexes->len; i++) {
        address = emit_index(importer, element_pointer, address, g_array_index(indexes, Index, i));
    }
    return address;
}

SourcePlace source_place_of(const Importer *importer, LLVMValueRef address) {
    const Local *local = local_of(importer, address);
    if (local != NULL || LLVMIsAGlobalVariable(address)) {
        SourceVariable variable = local != NULL ? local->source : source_global(address);
        return (SourcePlace){.name = variable.name, .type = variable.type};
    }
    if (LLVMIsALoadInst(address)) {
        return source_pointee(source_scalar(source_place_of(importer, LLVMGetOperand(address, 0))));
    }
    if (LLVMIsAIntrinsicInst(address) && LLVMGetNumArgOperands(address) == 1) {
        return source_place_of(importer, LLVMGetOperand(address, 0)); /* llvm.threadlocal.address */
    }
    if (!is_element_pointer(address)) {
        return (SourcePlace){0};
    }
    SourcePlace place = source_place_of(importer, LLVMGetOperand(address, 0));
    g_autoptr(GArray) indexes = g_array_new(false, false, sizeof(Index));
    place.offset += split_indexes(importer, address, indexes);
    place.index_count += indexes->len;
    if (indexes->len > 0) {
        place.index = g_array_index(indexes, Index, indexes->len - 1).value;
        place.index_scale = g_array_index(indexes, Index, indexes->len - 1).scale;
    }
    return place;
}
