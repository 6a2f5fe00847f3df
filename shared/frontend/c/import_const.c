/* A const local is read-only memory, except for the writes of its initialiser. Those go straight to
 * the variable, or to the result of a call; the program's own need a cast, but look the same. */
#include <string.h>

#include "shared/frontend/c/importer.h"

static LLVMValueRef written_address(LLVMValueRef instruction) {
    if (LLVMIsAStoreInst(instruction)) {
        return LLVMGetOperand(instruction, 1);
    }
    return writes_first_argument(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
}

/* A phi is the cursor of a loop that fills an array. */
static LLVMValueRef whole_of(LLVMValueRef address) {
    while (LLVMIsAGetElementPtrInst(address) ||
           (LLVMIsAPHINode(address) && g_str_has_prefix(symbol_name(address), "arrayinit."))) {
        address = LLVMGetOperand(address, 0);
    }
    return address;
}

static bool is_result_of(LLVMValueRef function, LLVMValueRef address) {
    unsigned kind = LLVMGetEnumAttributeKindForName("sret", strlen("sret"));
    return LLVMIsAArgument(address) && address == LLVMGetFirstParam(function) &&
           LLVMGetEnumAttributeAtIndex(function, 1, kind) != NULL;
}

/* clang places an initialiser's writes at the variable's name, or with their address at a brace. An
 * assignment stands at its own operator. */
static bool is_plainly_initialiser(const Local *local, LLVMValueRef write, LLVMValueRef address) {
    Position place = place_in_file(write);
    return place.line == 0 || local->initialised_at.line == 0 ||
           place_equals(place, local->declared_at) || place_equals(place, local->initialised_at) ||
           (LLVMIsAGetElementPtrInst(address) && place_equals(place, place_in_file(address)));
}

static bool is_within_declaration(Importer *importer, const Local *local, Position place) {
    const Outline *outline = outline_of(importer);
    const char *function = symbol_name(importer->at.activation->function);
    const Declaration *declaration =
        outline == NULL ? NULL
                        : outline_local(outline, function, local->source.name, local->declared_at);
    return declaration == NULL || !place_is_before(declaration->end, place);
}

/* A literal's latest use, which LLVM lists first, is that of the expression around it. */
static bool is_only_read(LLVMValueRef address) {
    LLVMUseRef use = LLVMGetFirstUse(address);
    LLVMValueRef user = use == NULL ? NULL : LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user)) {
        return is_only_read(user);
    }
    return user == NULL || LLVMIsALoadInst(user) ||
           (LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, 0) != address);
}

static Position place_of_earliest_use(LLVMValueRef alloca) {
    Position place = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(alloca); use != NULL; use = LLVMGetNextUse(use)) {
        place = place_in_file(LLVMGetUser(use));
    }
    return place;
}

static bool lies_in(const CompoundLiteral *literal, Position place) {
    return !place_is_before(place, literal->begin) && !place_is_before(literal->end, place);
}

/* A literal whose brace is at the place, or else around it; NULL if none is as const as asked. */
static const CompoundLiteral *literal_at(const Importer *importer, Position place, bool at_brace,
                                         bool is_const) {
    const GArray *literals = importer->outline->literals;
    const char *function = symbol_name(importer->at.activation->function);
    for (unsigned i = 0; i < literals->len; i++) {
        const CompoundLiteral *literal = &g_array_index(literals, CompoundLiteral, i);
        if (literal->is_const == is_const && declaration_is_function(literal->function, function) &&
            (at_brace ? place_equals(literal->brace, place) : lies_in(literal, place))) {
            return literal;
        }
    }
    return NULL;
}

/* Bitcode does not say which literals are const. clang begins to fill one at its brace, or for a
 * scalar at its value; but all that a macro expands to has one place. */
void protect_const_literal(Importer *importer, Local *local) {
    if ((importer->flat->properties & PROPERTY_VALID_DEREF) == 0 ||
        importer->at.activation->is_library || !is_compound_literal(local->alloca) ||
        is_only_read(local->alloca) || outline_of(importer) == NULL) {
        return;
    }
    Position place = place_of_earliest_use(local->alloca);
    bool at_brace = literal_at(importer, place, true, true) != NULL ||
                    literal_at(importer, place, true, false) != NULL;
    local->literal = literal_at(importer, place, at_brace, true);
    if (local->literal != NULL && literal_at(importer, place, at_brace, false) != NULL) {
        importer->at.position = local->literal->begin;
        emit_unsupported(importer, "const and other compound literals in one place");
    }
    local->source.is_const = local->literal != NULL;
    if (local->site != 0) {
        flat_site(importer->flat, local->site)->is_read_only = local->source.is_const;
    }
}

/* In a macro the places tell nothing, but only the program's own writes follow a decay. */
static bool fills_literal(const Local *local, Position place, LLVMValueRef address) {
    for (; LLVMIsAGetElementPtrInst(address); address = LLVMGetOperand(address, 0)) {
        if (g_str_has_prefix(symbol_name(address), "arraydecay")) {
            return false;
        }
    }
    return place.line == 0 || lies_in(local->literal, place);
}

bool initialises(Importer *importer, LLVMValueRef instruction) {
    const Activation *activation = importer->at.activation;
    LLVMValueRef address = written_address(instruction);
    if (activation->is_library) {
        return importer->at.is_initialising; /* a large initialiser calls memcpy or memset */
    }
    if (address == NULL) {
        return false;
    }
    Local *local = local_of(importer, whole_of(address));
    if (local == NULL || !local->source.is_const) {
        return local != NULL || is_result_of(activation->function, whole_of(address));
    }
    Position place = place_in_file(instruction);
    if (local->literal != NULL) {
        return fills_literal(local, place, address);
    }
    if (local->variable != 0) {
        return place.line == 0 || place_equals(place, local->declared_at);
    }
    bool is_initialiser = is_plainly_initialiser(local, instruction, address) ||
                          is_within_declaration(importer, local, place);
    local->initialised_at = is_initialiser ? place : local->initialised_at;
    return is_initialiser;
}
