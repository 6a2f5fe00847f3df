#include "shared/frontend/c/mutex_kinds.h"

#include <llvm-c/Target.h>
#include <stddef.h>

/* glibc's mutex starts with five 32-bit members, and more follow. clang gives an initialiser a type
 * without a name, so this shape is all there is to go by. */
enum { LEADING_MEMBERS = 5 };

static bool has_mutex_shape(LLVMTypeRef type) {
    bool has_shape = LLVMGetTypeKind(type) == LLVMStructTypeKind &&
                     LLVMCountStructElementTypes(type) > LEADING_MEMBERS;
    for (unsigned i = 0; has_shape && i < LEADING_MEMBERS; i++) {
        LLVMTypeRef member = LLVMStructGetTypeAtIndex(type, i);
        has_shape =
            LLVMGetTypeKind(member) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(member) == 32;
    }
    return has_shape;
}

static bool holds_kind(LLVMValueRef constant, unsigned kind_member) {
    if (!LLVMIsAConstantStruct(constant) && !LLVMIsAConstantArray(constant)) {
        return false;
    }
    if (has_mutex_shape(LLVMTypeOf(constant)) && LLVMIsNull(LLVMGetOperand(constant, 0)) &&
        !LLVMIsNull(LLVMGetOperand(constant, kind_member))) {
        return true;
    }
    for (int i = 0; i < LLVMGetNumOperands(constant); i++) {
        if (holds_kind(LLVMGetOperand(constant, (unsigned)i), kind_member)) {
            return true;
        }
    }
    return false;
}

/* A local is copied from a constant, or else set member by member. */
static bool stores_kind(LLVMValueRef instruction, unsigned kind_member) {
    if (!LLVMIsAStoreInst(instruction)) {
        return false;
    }
    LLVMValueRef value = LLVMGetOperand(instruction, 0);
    LLVMValueRef member = LLVMIsAGetElementPtrInst(LLVMGetOperand(instruction, 1));
    return member != NULL && LLVMIsAConstantInt(value) && !LLVMIsNull(value) &&
           has_mutex_shape(LLVMGetGEPSourceElementType(member)) &&
           LLVMGetNumOperands(member) == 3 &&
           LLVMConstIntGetZExtValue(LLVMGetOperand(member, 2)) == kind_member;
}

static bool function_stores_kind(LLVMValueRef function, unsigned kind_member) {
    LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);
    for (; block != NULL; block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
             at = LLVMGetNextInstruction(at)) {
            if (stores_kind(at, kind_member)) {
                return true;
            }
        }
    }
    return false;
}

bool initialises_mutex_kind(LLVMModuleRef module) {
    unsigned kind_member = LLVMPointerSize(LLVMGetModuleDataLayout(module)) == 4 ? 3 : 4;
    for (LLVMValueRef at = LLVMGetFirstGlobal(module); at != NULL; at = LLVMGetNextGlobal(at)) {
        if (!LLVMIsDeclaration(at) && holds_kind(LLVMGetInitializer(at), kind_member)) {
            return true;
        }
    }
    for (LLVMValueRef at = LLVMGetFirstFunction(module); at != NULL; at = LLVMGetNextFunction(at)) {
        if (function_stores_kind(at, kind_member)) {
            return true;
        }
    }
    return false;
}
