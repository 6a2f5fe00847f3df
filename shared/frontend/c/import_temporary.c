/* clang marks no end for a structure that it makes for a value, as in `make().block`. For
 * valid-memtrack its pointers must go when the expression is done with it. */

#include "shared/frontend/c/importer.h"

static bool only_writes(LLVMValueRef user, LLVMValueRef address) {
    return LLVMIsAStoreInst(user) ||
           (writes_first_argument(user) && LLVMGetOperand(user, 0) == address);
}

/* Sorts the uses of an address and its members. False if the address itself is kept. */
static bool collect_uses(LLVMValueRef address, GPtrArray *reads, GPtrArray *writes) {
    bool is_confined = true;
    for (LLVMUseRef use = LLVMGetFirstUse(address); use != NULL; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user)) {
            is_confined &= collect_uses(user, reads, writes);
        } else {
            is_confined &= LLVMIsALoadInst(user) || LLVMIsACallInst(user) ||
                           (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address);
            g_ptr_array_add(only_writes(user, address) ? writes : reads, user);
        }
    }
    return is_confined;
}

/* NULL unless all lie in one block. */
static LLVMValueRef last_of(GPtrArray *instructions) {
    unsigned unseen = instructions->len;
    LLVMValueRef at =
        unseen == 0 ? NULL
                    : LLVMGetFirstInstruction(LLVMGetInstructionParent(instructions->pdata[0]));
    for (; at != NULL; at = LLVMGetNextInstruction(at)) {
        unseen -= g_ptr_array_find(instructions, at, NULL);
        if (unseen == 0) {
            break;
        }
    }
    return at;
}

void find_last_use(Importer *importer, Local *temporary) {
    if ((importer->flat->properties & PROPERTY_VALID_MEMTRACK) == 0 ||
        !is_temporary(importer, temporary->alloca)) {
        return;
    }
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    g_autoptr(GPtrArray) writes = g_ptr_array_new();
    if (collect_uses(temporary->alloca, reads, writes)) {
        GHashTable *last_uses = importer->at.activation->last_uses;
        LLVMValueRef last = last_of(reads->len > 0 ? reads : writes);
        temporary->next_to_end = g_hash_table_lookup(last_uses, last);
        g_hash_table_insert(last_uses, last, temporary);
    }
}

void end_temporaries(Importer *importer, LLVMValueRef instruction) {
    const Local *local = g_hash_table_lookup(importer->at.activation->last_uses, instruction);
    for (; local != NULL; local = local->next_to_end) {
        emit(importer, (Op){.kind = OP_CLEAR, .site = local->site});
    }
}

void bar_kept_temporary(Importer *importer, LLVMValueRef stored) {
    if ((importer->flat->properties & PROPERTY_VALID_DEREF) == 0 ||
        importer->at.activation->is_library || !LLVMIsAGetElementPtrInst(stored)) {
        return;
    }
    while (LLVMIsAGetElementPtrInst(stored)) {
        stored = LLVMGetOperand(stored, 0);
    }
    const Local *local = local_of(importer, stored);
    if (local != NULL && !local->has_lifetime_marks &&
        LLVMGetTypeKind(LLVMGetAllocatedType(stored)) == LLVMStructTypeKind &&
        is_temporary(importer, stored)) {
        emit_unsupported(importer, "keeping the address of a temporary structure's member");
    }
}
