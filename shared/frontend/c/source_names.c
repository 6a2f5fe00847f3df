#include "shared/frontend/c/source_names.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* LLVM's C API has no accessors for these fields, so they are read as operands. */
enum { VARIABLE_SCOPE = 0, VARIABLE_NAME = 1, VARIABLE_TYPE = 3, TYPE_BASE = 3, TYPE_ELEMENTS = 4 };
enum { BLOCK_PARENT = 1 };

/* DWARF 5, table 7.3. */
enum {
    TAG_ARRAY = 0x01,
    TAG_POINTER = 0x0f,
    TAG_STRUCTURE = 0x13,
    TAG_TYPEDEF = 0x16,
    TAG_UNION = 0x17,
    TAG_BASE = 0x24,
    TAG_CONST = 0x26,
    TAG_VOLATILE = 0x35,
    TAG_RESTRICT = 0x37,
    TAG_ATOMIC = 0x47,
};

static LLVMValueRef field(LLVMValueRef node, unsigned index) {
    return node != NULL && index < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, index)
                                                                  : NULL;
}

static bool has_kind(LLVMValueRef node, LLVMMetadataKind kind) {
    return node != NULL && LLVMGetMetadataKind(LLVMValueAsMetadata(node)) == kind;
}

static unsigned tag(SourceType type) {
    return type == NULL ? 0 : LLVMGetDINodeTag(LLVMValueAsMetadata(type));
}

static SourceType unqualified(SourceType type) {
    for (;;) {
        switch (tag(type)) {
        case TAG_TYPEDEF:
        case TAG_CONST:
        case TAG_VOLATILE:
        case TAG_RESTRICT:
        case TAG_ATOMIC: type = field(type, TYPE_BASE); break;
        default: return type;
        }
    }
}

static int64_t size_in_bytes(SourceType type) {
    type = unqualified(type);
    return type == NULL ? 0 : (int64_t)LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(type)) / 8;
}

static const char *interned(const char *text, size_t length) {
    g_autofree char *copy = g_strndup(text, length);
    return length == 0 ? NULL : g_intern_string(copy);
}

static const char *type_name(SourceType type) {
    size_t length = 0;
    const char *name = LLVMDITypeGetName(LLVMValueAsMetadata(type), &length);
    return interned(name, length);
}

/* A const array is an array of const elements. */
static bool is_const(SourceType type) {
    while (tag(type) != TAG_CONST && (unqualified(type) != type || tag(type) == TAG_ARRAY)) {
        type = field(type, TYPE_BASE);
    }
    return tag(type) == TAG_CONST;
}

SourceVariable source_local(LLVMValueRef description) {
    LLVMValueRef name = field(description, VARIABLE_NAME);
    LLVMValueRef scope = field(description, VARIABLE_SCOPE);
    unsigned length = 0;
    const char *text = name == NULL ? NULL : LLVMGetMDString(name, &length);
    return (SourceVariable){
        .name = interned(text, length),
        .type = field(description, VARIABLE_TYPE),
        .is_function_scoped = has_kind(scope, LLVMDISubprogramMetadataKind),
        .is_const = is_const(field(description, VARIABLE_TYPE)),
    };
}

SourceVariable source_global(LLVMValueRef global) {
    size_t count = 0;
    SourceVariable variable = {0};
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(global));
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef entry = LLVMValueMetadataEntriesGetMetadata(entries, i);
        if (LLVMGetMetadataKind(entry) == LLVMDIGlobalVariableExpressionMetadataKind) {
            variable = source_local(
                LLVMMetadataAsValue(context, LLVMDIGlobalVariableExpressionGetVariable(entry)));
        }
    }
    LLVMDisposeValueMetadataEntries(entries);
    if (variable.name == NULL) {
        const char *name = LLVMGetValueName2(global, &count);
        variable.name = interned(name, count);
    }
    return variable;
}

bool source_scope_is_block(SourceScope scope) {
    return has_kind(scope, LLVMDILexicalBlockMetadataKind);
}

SourceScope source_scope_parent(SourceScope scope) {
    return has_kind(scope, LLVMDISubprogramMetadataKind) ? NULL : field(scope, BLOCK_PARENT);
}

/* The C API gives a block's position only in print. */
bool source_scope_begins_at(SourceScope scope, unsigned line, unsigned column) {
    if (!source_scope_is_block(scope)) {
        return false;
    }
    g_autofree char *wanted = g_strdup_printf(", line: %u, column: %u)", line, column);
    char *text = LLVMPrintValueToString(scope);
    bool is_found = strstr(text, wanted) != NULL;
    LLVMDisposeMessage(text);
    return is_found;
}

bool source_scope_is_within(SourceScope scope, SourceScope block) {
    while (block != NULL && scope != NULL && scope != block) {
        scope = source_scope_parent(scope);
    }
    return block != NULL && scope == block;
}

static int64_t member_offset(SourceType member) {
    return (int64_t)LLVMDITypeGetOffsetInBits(LLVMValueAsMetadata(member)) / 8;
}

/* How many of the members, which are in order, start before `offset`. */
static unsigned count_members_before(LLVMValueRef members, int64_t offset) {
    unsigned low = 0;
    for (unsigned high = LLVMGetMDNodeNumOperands(members); low < high;) {
        unsigned middle = low + ((high - low) / 2);
        if (member_offset(field(members, middle)) < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The first of the members that start last at or before `offset`. */
static SourceType member_at(SourceType aggregate, int64_t offset) {
    LLVMValueRef members = field(aggregate, TYPE_ELEMENTS);
    unsigned count = members != NULL ? count_members_before(members, offset + 1) : 0;
    if (count == 0) {
        return NULL;
    }
    return field(members, count_members_before(members, member_offset(field(members, count - 1))));
}

static void enter_element(SourcePlace *place, GString *name, SourceType element, bool is_known) {
    int64_t size = size_in_bytes(element);
    size = MAX(size, 1);
    int64_t index = place->offset / size;
    if (place->index_count == 0 && is_known) {
        g_string_append_printf(name, "[%" G_GINT64_FORMAT "]", index);
    } else {
        bool is_exact = place->index_count == 1 && place->index_scale == size && index == 0;
        g_string_append(name, is_exact && is_known ? "[]" : "[...]");
    }
    place->offset %= size;
    place->type = element;
    place->is_pointee = false;
}

static bool enter_member(SourcePlace *place, GString *name, SourceType aggregate) {
    SourceType member = member_at(aggregate, place->offset);
    if (member == NULL) {
        return false;
    }
    const char *member_name = type_name(member);
    if (member_name != NULL) {
        g_string_append_printf(name, "%s%s", place->is_pointee ? "->" : ".", member_name);
        place->is_pointee = false;
    }
    place->offset -= member_offset(member);
    place->type = field(member, TYPE_BASE);
    return true;
}

static bool enter_part(SourcePlace *place, GString *name) {
    SourceType type = unqualified(place->type);
    switch (tag(type)) {
    case TAG_ARRAY:
        enter_element(place, name, field(type, TYPE_BASE),
                      LLVMGetMDNodeNumOperands(field(type, TYPE_ELEMENTS)) == 1);
        return true;
    case TAG_STRUCTURE:
    case TAG_UNION: return enter_member(place, name, type);
    default: return false;
    }
}

SourcePlace source_scalar(SourcePlace place) {
    if (place.name == NULL) {
        return place;
    }
    g_autoptr(GString) name = g_string_new(place.name);
    int64_t size = size_in_bytes(place.type);
    if (place.is_pointee && size > 0 &&
        (place.offset < 0 || place.offset >= size || place.index_scale == size)) {
        enter_element(&place, name, place.type, true);
    }
    while (enter_part(&place, name)) {
    }
    if (place.is_pointee) {
        g_string_prepend_c(name, '*');
    }
    place.name = g_intern_string(name->str);
    place.is_pointee = false;
    return place;
}

SourcePlace source_pointee(SourcePlace scalar) {
    SourceType type = unqualified(scalar.type);
    if (scalar.name == NULL || tag(type) != TAG_POINTER) {
        return (SourcePlace){0};
    }
    /* Only the last index of a name can be shown. */
    g_autoptr(GString) name = g_string_new(scalar.name);
    g_string_replace(name, "[]", "[...]", 0);
    if (name->str[0] == '*') {
        g_string_append_c(g_string_prepend_c(name, '('), ')');
    }
    return (SourcePlace){
        .name = g_intern_string(name->str), .type = field(type, TYPE_BASE), .is_pointee = true};
}

Reading source_reading(SourceType type) {
    type = unqualified(type);
    const char *name = tag(type) == TAG_BASE ? type_name(type) : NULL;
    if (name == NULL) {
        return READING_UNKNOWN;
    }
    return strstr(name, "unsigned") || strstr(name, "ool") ? READING_UNSIGNED : READING_SIGNED;
}
