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
    ARRAY_WHOLE, /* an object of its own, and checked as one; or not known to be a member */
    ARRAY_INNER, /* other members follow it */
    ARRAY_LAST,  /* it ends its structure, and so may be a flexible one */
} ArrayKind;

static ArrayKind kind_of_array(const Importer *importer, LLVMValueRef base, int64_t size) {
    if (is_element_pointer(base)) {
        LLVMTypeRef outer = LLVMGetGEPSourceElementType(base);
        if (LLVMGetTypeKind(outer) != LLVMStructTypeKind || LLVMGetNumOperands(base) != 3 ||
            !LLVMIsNull(LLVMGetOperand(base, 1))) {
            return ARRAY_WHOLE;
        }
        bool is_last = LLVMConstIntGetZExtValue(LLVMGetOperand(base, 2)) + 1 ==
                       LLVMCountStructElementTypes(outer);
        return is_last || size == 0 ? ARRAY_LAST : ARRAY_INNER;
    }
    bool is_first_member = LLVMIsAGlobalVariable(base) && !LLVMIsDeclaration(base) && size > 0 &&
                           LLVMGetTypeKind(LLVMGlobalGetValueType(base)) == LLVMStructTypeKind &&
                           type_size(importer, LLVMGlobalGetValueType(base)) > size;
    return is_first_member ? ARRAY_INNER : ARRAY_WHOLE;
}

/* How many values the index may have, from 0 on; or 0 if any will do. An address that is only
 * computed may be that of the array's end, which for scalars merges in just one more cell. */
static int64_t index_limit(const Importer *importer, LLVMValueRef pointer, Index index) {
    enum { MAX_FLEXIBLE_BITS = 40, MAX_SCALAR_BYTES = 8 };
    if (!index.is_in_array || index.scale == 0) {
        return 0;
    }
    switch (kind_of_array(importer, LLVMGetOperand(pointer, 0), index.count * index.scale)) {
    case ARRAY_INNER:
        return index.count + (index.scale <= MAX_SCALAR_BYTES && !is_only_dereferenced(pointer));
    case ARRAY_LAST:
        return ((INT64_C(1) << MIN(importer->flat->pointer_width - 1, MAX_FLEXIBLE_BITS)) - 1) /
               index.scale;
    default: return 0;
    }
}

static void check_index(Importer *importer, RegisterId value, int64_t limit, bool is_access) {
    Flat *flat = importer->flat;
    RegisterId end = flat_constant(flat, flat->pointer_width, limit);
    RegisterId zero = flat_constant(flat, flat->pointer_width, 0);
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
    RegisterId value = emit_resize(importer, register_of(importer, index.value), width, true);
    int64_t limit = index_limit(importer, pointer, index);
    if (limit > 0) {
        check_index(importer, value, limit, is_only_dereferenced(pointer));
    }
    return emit_value(
        importer, width,
        (Op){.kind = OP_OFFSET, .a = base, .b = value, .scale = index.scale, .count = limit});
}

/* Whether an array of `size` bytes at `base` is an element of another. clang folds the address of a
 * global's first row into that of the global. */
static bool is_row(const Importer *importer, LLVMValueRef base, int64_t size) {
    if (LLVMIsAGlobalVariable(base)) {
        LLVMTypeRef whole = LLVMGlobalGetValueType(base);
        return LLVMGetTypeKind(whole) == LLVMArrayTypeKind && type_size(importer, whole) > size;
    }
    return is_element_pointer(base) &&
           LLVMGetTypeKind(LLVMGetGEPSourceElementType(base)) == LLVMArrayTypeKind;
}

/* What emit_index leaves, as regions do not rest on it: constant indexes, and those into rows. */
void check_indexes_of_access(Importer *importer, LLVMValueRef address) {
    if ((importer->flat->properties & PROPERTY_VALID_DEREF) == 0) {
        return;
    }
    for (; is_element_pointer(address) && LLVMGetNumOperands(address) == 3 &&
           LLVMIsNull(LLVMGetOperand(address, 1));
         address = LLVMGetOperand(address, 0)) {
        LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
        LLVMValueRef base = LLVMGetOperand(address, 0);
        LLVMValueRef index = LLVMGetOperand(address, 2);
        if (LLVMGetTypeKind(type) != LLVMArrayTypeKind || type_size(importer, type) == 0) {
            continue;
        }
        int64_t size = type_size(importer, type);
        uint64_t count = LLVMGetArrayLength2(type);
        bool is_constant = LLVMIsAConstantInt(index) != NULL;
        if (is_constant && LLVMConstIntGetZExtValue(index) < count) {
            continue;
        }
        if (is_row(importer, base, size) ||
            (is_constant && kind_of_array(importer, base, size) == ARRAY_INNER)) {
            RegisterId value = emit_resize(importer, register_of(importer, index),
                                           importer->flat->pointer_width, true);
            check_index(importer, value, (int64_t)count, true);
        }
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
