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
    if (local->variable != 0) {
        return place.line == 0 || place_equals(place, local->declared_at);
    }
    bool is_initialiser = is_plainly_initialiser(local, instruction, address) ||
                          is_within_declaration(importer, local, place);
    local->initialised_at = is_initialiser ? place : local->initialised_at;
    return is_initialiser;
}
