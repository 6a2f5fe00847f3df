/* Lifetimes that clang does not mark: those of compound literals, and of variables near labels.
 * Such a local lives while the debug information places the running code inside its block. */
#include <llvm-c/DebugInfo.h>

#include "shared/frontend/c/importer.h"

/* How many blocks without a position are passed in search of one that has a scope. */
enum { MAX_EMPTY_BLOCKS = 16 };

static SourceScope scope_of(const Importer *importer, LLVMValueRef instruction) {
    LLVMMetadataRef place = LLVMInstructionGetDebugLoc(instruction);
    return place == NULL
               ? NULL
               : LLVMMetadataAsValue(importer->module->context, LLVMDILocationGetScope(place));
}

static SourceScope declared_scope(const Importer *importer, LLVMValueRef alloca) {
    LLVMValueRef named =
        g_str_has_prefix(symbol_name(alloca), ".compoundliteral")
            ? alloca
            : LLVMMetadataAsValue(importer->module->context, LLVMValueAsMetadata(alloca));
    LLVMUseRef use = LLVMGetFirstUse(named);
    return use == NULL ? NULL : scope_of(importer, LLVMGetUser(use));
}

SourceScope block_of_local(const Importer *importer, LLVMValueRef alloca) {
    SourceScope block = declared_scope(importer, alloca);
    if (!source_scope_is_block(block)) {
        return NULL;
    }
    /* The call for a clean-up attribute stands outside the block. */
    for (LLVMUseRef use = LLVMGetFirstUse(alloca); use != NULL; use = LLVMGetNextUse(use)) {
        if (!source_scope_is_within(scope_of(importer, LLVMGetUser(use)), block)) {
            return NULL;
        }
    }
    return block;
}

void enter_scope(Importer *importer, SourceScope scope) {
    const GPtrArray *locals = importer->at.activation->local_list;
    for (unsigned i = 0; scope != importer->at.scope && i < locals->len; i++) {
        const Local *local = locals->pdata[i];
        bool is_inside = source_scope_is_within(scope, local->block);
        if (is_inside != source_scope_is_within(importer->at.scope, local->block)) {
            import_lifetime(importer, local->alloca, is_inside);
        }
    }
    importer->at.scope = scope;
}

void enter_scope_of(Importer *importer, LLVMValueRef instruction) {
    if (importer->at.activation->has_block_locals && scope_of(importer, instruction) != NULL) {
        enter_scope(importer, scope_of(importer, instruction));
    }
}

static SourceScope first_scope(const Importer *importer, LLVMBasicBlockRef block) {
    for (unsigned passed = 0; block != NULL && passed < MAX_EMPTY_BLOCKS; passed++) {
        LLVMValueRef at = LLVMGetFirstInstruction(block);
        for (; at != NULL; at = LLVMGetNextInstruction(at)) {
            if (scope_of(importer, at) != NULL) {
                return scope_of(importer, at);
            }
        }
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        block = LLVMGetNumSuccessors(last) > 0 ? LLVMGetSuccessor(last, 0) : NULL;
    }
    return NULL;
}

void enter_scope_at(Importer *importer, LLVMBasicBlockRef block) {
    if (importer->at.activation->has_block_locals) {
        enter_scope(importer, first_scope(importer, block));
    }
}
