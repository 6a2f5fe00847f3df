#include "shared/frontend/c/main_parameters.h"

#include <glib.h>
#include <stdbool.h>

/* clang stores each parameter in a slot, whether or not anything reads it. NULL if the parameter
 * is used in another way. */
static LLVMValueRef only_store_of(LLVMValueRef parameter) {
    LLVMUseRef use = LLVMGetFirstUse(parameter);
    LLVMValueRef store =
        use == NULL || LLVMGetNextUse(use) != NULL ? NULL : LLVMIsAStoreInst(LLVMGetUser(use));
    return store != NULL && LLVMIsAAllocaInst(LLVMGetOperand(store, 1)) ? store : NULL;
}

/* How many entries the uses of a pointer to entry `index` of argv reach. */
static int reach_of(LLVMValueRef pointer, long long index) {
    int reach = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use != NULL; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_step = LLVMIsAGetElementPtrInst(user) && LLVMGetNumOperands(user) == 2 &&
                       LLVMGetTypeKind(LLVMGetGEPSourceElementType(user)) == LLVMPointerTypeKind &&
                       LLVMIsAConstantInt(LLVMGetOperand(user, 1));
        long long step = is_step ? LLVMConstIntGetSExtValue(LLVMGetOperand(user, 1)) : -1;
        int here = INT_MAX;
        if (LLVMIsALoadInst(user) && LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMPointerTypeKind) {
            here = (int)index + 1;
        } else if (step >= 0 && step < INT_MAX - index) {
            here = reach_of(user, index + step);
        }
        reach = MAX(reach, here);
    }
    return reach;
}

static int reach_of_parameter(LLVMValueRef parameter) {
    LLVMValueRef store = only_store_of(parameter);
    if (store == NULL) {
        return INT_MAX;
    }
    int reach = 0;
    LLVMUseRef use = LLVMGetFirstUse(LLVMGetOperand(store, 1));
    for (; use != NULL; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        int here = user == store ? 0 : LLVMIsALoadInst(user) ? reach_of(user, 0) : INT_MAX;
        reach = MAX(reach, here);
    }
    return reach;
}

unsigned count_read_parameters(LLVMValueRef function) {
    unsigned count = LLVMCountParams(function);
    while (count > 0 && reach_of_parameter(LLVMGetParam(function, count - 1)) == 0) {
        count--;
    }
    return count;
}

int count_read_arguments(LLVMValueRef function) {
    return LLVMCountParams(function) < 2 ? 0 : reach_of_parameter(LLVMGetParam(function, 1));
}
