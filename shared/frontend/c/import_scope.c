/* Lifetimes that clang does not mark: those of compound literals, and of variables near labels.
 * Such a local lives while the debug information places the running code inside its block. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "shared/frontend/c/importer.h"

/* How many blocks without a position are passed in search of one that has a scope. */
enum { MAX_EMPTY_BLOCKS = 16 };

static SourceScope scope_of(const Importer *importer, LLVMValueRef instruction) {
    LLVMMetadataRef place = LLVMInstructionGetDebugLoc(instruction);
    return place == NULL
               ? NULL
               : LLVMMetadataAsValue(importer->module->context, LLVMDILocationGetScope(place));
}

/* LLVM keeps names apart by adding digits. */
static bool is_numbered_name(const char *name, const char *stem) {
    return g_str_has_prefix(name, stem) &&
           strspn(name + strlen(stem), "0123456789") == strlen(name + strlen(stem));
}

bool is_compound_literal(LLVMValueRef alloca) {
    return g_str_has_prefix(symbol_name(alloca), ".compoundliteral");
}

/* Its llvm.dbg.declare, or a use of a compound literal; NULL if there is none. */
static LLVMValueRef declaration_of(const Importer *importer, LLVMValueRef alloca) {
    LLVMValueRef named =
        is_compound_literal(alloca)
            ? alloca
            : LLVMMetadataAsValue(importer->module->context, LLVMValueAsMetadata(alloca));
    LLVMUseRef use = LLVMGetFirstUse(named);
    return use == NULL ? NULL : LLVMGetUser(use);
}

static bool has_label(LLVMBasicBlockRef block) {
    LLVMValueRef first = LLVMIsAIntrinsicInst(LLVMGetFirstInstruction(block));
    return first != NULL && g_str_equal(symbol_name(LLVMGetCalledValue(first)), "llvm.dbg.label");
}

static bool has_labels(LLVMValueRef function) {
    LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);
    for (; block != NULL; block = LLVMGetNextBasicBlock(block)) {
        if (LLVMIsASwitchInst(LLVMGetBasicBlockTerminator(block)) || has_label(block)) {
            return true;
        }
    }
    return false;
}

/* clang describes no variable whose declaration only a jump can pass. Its own allocas have a dot or
 * a dash in their name, or one of a few names; `tmp` may be either's. */
static bool may_be_bypassed(const Importer *importer, LLVMValueRef alloca) {
    static const char *const OWN_NAMES[] = {"retval", "saved_stack", "__vla_expr", "coerce"};
    const char *name = symbol_name(alloca);
    for (size_t i = 0; i < G_N_ELEMENTS(OWN_NAMES); i++) {
        if (is_numbered_name(name, OWN_NAMES[i])) {
            return false;
        }
    }
    LLVMUseRef use = LLVMGetFirstUse(alloca);
    return name[0] != '\0' && strpbrk(name, ".-") == NULL && use != NULL &&
           has_labels(importer->at.activation->function);
}

/* The block of a bypassed variable: the innermost around its use that declares such a name. */
static SourceScope bypassed_scope(Importer *importer, LLVMValueRef alloca) {
    const Outline *outline = may_be_bypassed(importer, alloca) ? outline_of(importer) : NULL;
    if (outline == NULL) {
        return NULL;
    }
    LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(alloca));
    const char *function = symbol_name(importer->at.activation->function);
    for (SourceScope scope = scope_of(importer, user); scope != NULL;
         scope = source_scope_parent(scope)) {
        for (unsigned i = 0; i < outline->declarations->len; i++) {
            const Declaration *local = outline->declarations->pdata[i];
            if (declaration_is_local_of(local, function) &&
                is_numbered_name(symbol_name(alloca), local->name) &&
                !place_is_before(place_in_file(user), local->at) &&
                source_scope_begins_at(scope, local->block.line, local->block.column)) {
                return scope;
            }
        }
    }
    return NULL;
}

bool is_temporary(const Importer *importer, LLVMValueRef alloca) {
    const char *name = symbol_name(alloca);
    return declaration_of(importer, alloca) == NULL &&
           (is_numbered_name(name, "tmp") || !may_be_bypassed(importer, alloca));
}

SourceScope block_of_local(Importer *importer, LLVMValueRef alloca) {
    LLVMValueRef declaration = declaration_of(importer, alloca);
    SourceScope block =
        declaration != NULL ? scope_of(importer, declaration) : bypassed_scope(importer, alloca);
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

/* Whether a jump to the block leaves the local alive. */
static bool lives_at(const Importer *importer, const Local *local, LLVMBasicBlockRef block) {
    return local->block == NULL ||
           (has_label(block) &&
            source_scope_is_within(scope_of(importer, LLVMGetFirstInstruction(block)),
                                   local->block));
}

/* clang lays out blocks in the order of the source. */
bool jumps_back_over(const Importer *importer, const Local *local, LLVMValueRef declaration) {
    LLVMBasicBlockRef own = LLVMGetInstructionParent(declaration);
    if (LLVMGetPreviousBasicBlock(own) == NULL) {
        return false;
    }
    g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);
    for (LLVMBasicBlockRef block = own; block != NULL; block = LLVMGetPreviousBasicBlock(block)) {
        g_hash_table_add(earlier, block);
    }
    for (LLVMBasicBlockRef block = own; block != NULL; block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++) {
            LLVMBasicBlockRef target = LLVMGetSuccessor(last, i);
            if (g_hash_table_contains(earlier, target) && lives_at(importer, local, target)) {
                return true;
            }
        }
    }
    return false;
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
