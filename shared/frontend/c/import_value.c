/* LLVM's types, constants and values as registers. */
#include <assert.h>
#include <string.h>

#include "shared/frontend/c/importer.h"

int64_t type_size(const Importer *importer, LLVMTypeRef type) {
    return (int64_t)LLVMABISizeOfType(importer->layout, type);
}

static bool is_aggregate(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind;
}

unsigned type_width(const Importer *importer, LLVMTypeRef type) {
    if (is_aggregate(type) || !LLVMTypeIsSized(type)) {
        return 0;
    }
    unsigned long long width = LLVMSizeOfTypeInBits(importer->layout, type);
    return width <= MAX_INTEGER_WIDTH ? (unsigned)width : 0;
}

void type_leaves(const Importer *importer, LLVMTypeRef type, int64_t offset, GArray *leaves) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
            type_leaves(importer, LLVMStructGetTypeAtIndex(type, i),
                        offset + (int64_t)LLVMOffsetOfElement(importer->layout, type, i), leaves);
        }
    } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        int64_t size = type_size(importer, LLVMGetElementType(type));
        for (int64_t i = 0; size > 0 && i < (int64_t)LLVMGetArrayLength2(type); i++) {
            type_leaves(importer, LLVMGetElementType(type), offset + (i * size), leaves);
        }
    } else if (type_width(importer, type) > 0) {
        g_array_append_val(leaves, ((Leaf){offset, type_width(importer, type)}));
    } else {
        for (int64_t at = 0; at < type_size(importer, type); at += 4) {
            g_array_append_val(leaves, ((Leaf){offset + at, 32}));
        }
    }
}

bool type_is_supported(const Importer *importer, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind) {
        return !LLVMTypeIsSized(type) || type_width(importer, type) > 0;
    }
    unsigned count = LLVMCountStructElementTypes(type);
    for (unsigned i = 0; i < count; i++) {
        if (type_width(importer, LLVMStructGetTypeAtIndex(type, i)) == 0) {
            return false;
        }
    }
    return count <= MAX_BUNDLE_PARTS;
}

Bundle new_bundle(Importer *importer, LLVMTypeRef type, RegisterKind kind) {
    assert(type_is_supported(importer, type));
    bool is_structure = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    Bundle bundle = {.count = is_structure ? LLVMCountStructElementTypes(type)
                                           : (unsigned)LLVMTypeIsSized(type)};
    for (unsigned i = 0; i < bundle.count; i++) {
        unsigned width =
            type_width(importer, is_structure ? LLVMStructGetTypeAtIndex(type, i) : type);
        bundle.parts[i] = flat_add_register(
            importer->flat,
            (Register){.kind = kind, .width = width, .frame = importer->at.activation->frame});
    }
    return bundle;
}

static Number bits_of_real(LLVMValueRef real, unsigned width) {
    LLVMTypeRef integer = LLVMIntTypeInContext(LLVMGetTypeContext(LLVMTypeOf(real)), width);
    return LLVMConstIntGetZExtValue(LLVMConstBitCast(real, integer));
}

/* 0 for a constant that is not modelled. */
static RegisterId scalar_constant(Importer *importer, LLVMValueRef value, unsigned width) {
    Flat *flat = importer->flat;
    switch (LLVMGetValueKind(value)) {
    case LLVMConstantIntValueKind:
        return flat_constant(flat, width, LLVMConstIntGetZExtValue(value));
    case LLVMConstantFPValueKind: return flat_constant(flat, width, bits_of_real(value, width));
    case LLVMConstantAggregateZeroValueKind:
    case LLVMConstantPointerNullValueKind: return flat_constant(flat, width, 0);
    case LLVMFunctionValueKind:
    case LLVMGlobalVariableValueKind:
        /* A weak symbol that the program does not define may or may not be NULL. */
        return LLVMGetLinkage(value) == LLVMExternalWeakLinkage
                   ? emit_value(importer, width, (Op){.kind = OP_GUESS})
                   : flat_address(flat, site_of_global(importer, value), 0);
    case LLVMGlobalAliasValueKind: return register_of(importer, LLVMAliasGetAliasee(value));
    case LLVMConstantExprValueKind:
        return import_expression(importer, value, LLVMGetConstOpcode(value));
    case LLVMUndefValueValueKind:
    case LLVMPoisonValueValueKind: return emit_value(importer, width, (Op){.kind = OP_GUESS});
    default: return 0;
    }
}

static Bundle constant_bundle(Importer *importer, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        Bundle bundle = {.count = LLVMCountStructElementTypes(type)};
        for (unsigned i = 0; i < bundle.count; i++) {
            bundle.parts[i] = register_of(importer, LLVMGetAggregateElement(value, i));
        }
        return bundle;
    }
    RegisterId id = scalar_constant(importer, value, type_width(importer, type));
    if (id == 0) {
        emit_unsupported(importer, "a constant of this kind");
        id = new_value(importer, type_width(importer, type));
    }
    return (Bundle){{id}, 1};
}

Bundle bundle_of(Importer *importer, LLVMValueRef value) {
    if (LLVMIsConstant(value)) {
        return constant_bundle(importer, value);
    }
    const Bundle *bundle = g_hash_table_lookup(importer->at.activation->values, value);
    assert(bundle != NULL);
    return *bundle;
}

RegisterId register_of(Importer *importer, LLVMValueRef value) {
    return bundle_of(importer, value).parts[0];
}

RegisterId operand(Importer *importer, LLVMValueRef user, unsigned index) {
    return register_of(importer, LLVMGetOperand(user, index));
}

void define_bundle(Importer *importer, LLVMValueRef value, Bundle bundle) {
    g_hash_table_insert(importer->at.activation->values, value, g_memdup2(&bundle, sizeof bundle));
}

void define(Importer *importer, LLVMValueRef value, RegisterId id) {
    define_bundle(importer, value, (Bundle){{id}, 1});
}

const char *symbol_name(LLVMValueRef symbol) {
    size_t length = 0;
    return LLVMGetValueName2(symbol, &length);
}

Position place_in_file(LLVMValueRef instruction) {
    return (Position){NULL, LLVMGetDebugLocLine(instruction), LLVMGetDebugLocColumn(instruction)};
}

const char *literal_text(const Importer *importer, RegisterId address) {
    const Register *pointer = flat_register(importer->flat, address);
    const Site *site = flat_site(importer->flat, pointer->site);
    if (site->kind != SITE_GLOBAL || !site->is_read_only || site->is_external ||
        pointer->constant != 0) {
        return NULL;
    }
    LLVMValueRef contents = LLVMGetInitializer(site->definition);
    if (LLVMIsAConstantAggregateZero(contents)) {
        return "";
    }
    if (!LLVMIsAConstantDataArray(contents) || !LLVMIsConstantString(contents)) {
        return NULL;
    }
    size_t length = 0;
    const char *text = LLVMGetAsString(contents, &length);
    return memchr(text, '\0', length) != NULL ? g_intern_string(text) : NULL;
}
