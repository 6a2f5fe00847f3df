#include "shared/frontend/c/cleanup_handlers.h"

#include <glib.h>
#include <stdbool.h>

/* The next variable of the function, if its name starts like this. */
static LLVMValueRef declared_after(LLVMValueRef variable, const char *name) {
    size_t length = 0;
    LLVMValueRef next =
        LLVMIsAAllocaInst(variable) ? LLVMIsAAllocaInst(LLVMGetNextInstruction(variable)) : NULL;
    return next != NULL && g_str_has_prefix(LLVMGetValueName2(next, &length), name) ? next : NULL;
}

/* The macro declares a buffer, the function and its argument, in that order. */
static void hand_over(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef push) {
    LLVMValueRef buffer = LLVMGetOperand(call, 0);
    LLVMValueRef function = declared_after(buffer, "__cancel_routine");
    LLVMValueRef argument = declared_after(function, "__cancel_arg");
    if (argument != NULL) {
        LLVMTypeRef pointer = LLVMTypeOf(buffer);
        LLVMPositionBuilderBefore(builder, call);
        LLVMValueRef operands[] = {buffer, LLVMBuildLoad2(builder, pointer, function, ""),
                                   LLVMBuildLoad2(builder, pointer, argument, "")};
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(push), push, operands,
                       G_N_ELEMENTS(operands), "");
        LLVMInstructionEraseFromParent(call);
    }
}

void hand_over_cleanup_handlers(LLVMModuleRef module) {
    LLVMValueRef registering = LLVMGetNamedFunction(module, "__pthread_register_cancel");
    if (registering == NULL) {
        return;
    }
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef pointer = LLVMTypeOf(registering);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context),
                                        (LLVMTypeRef[]){pointer, pointer, pointer}, 3, false);
    LLVMValueRef push = LLVMAddFunction(module, "__facet_push_cleanup", type);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    for (LLVMUseRef use = LLVMGetFirstUse(registering); use != NULL;) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        use = LLVMGetNextUse(use);
        if (call != NULL) {
            hand_over(builder, call, push);
        }
    }
    LLVMDisposeBuilder(builder);
}
