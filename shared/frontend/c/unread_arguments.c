#include "shared/frontend/c/unread_arguments.h"

#include <glib.h>
#include <stdbool.h>

enum { MAX_COPIES = 16, DECIMAL = 10 };

/* The library's functions that only show a string, with the first
 * parameter that may be one. */
static const struct {
    const char *name;
    unsigned first;
} SHOWING[] = {{"printf", 1}, {"fprintf", 2}, {"puts", 0}, {"fputs", 0}, {"perror", 0},
               {"err", 2},    {"errx", 2},    {"warn", 1}, {"warnx", 1}};

typedef struct {
    GPtrArray *parses; /* the calls that take a number from an argument */
    GPtrArray *shows;  /* the uses (LLVMUseRef) of one by a call that only shows it */
    unsigned copies;   /* through which the value that is being followed has come */
} Search;

/* What a value is: argv or a pointer into it, or one of its strings. */
typedef enum { LEVEL_VECTOR, LEVEL_STRING } Level;

static bool is_unread(Search *search, LLVMValueRef value, Level level);

static unsigned index_of(LLVMUseRef use) {
    unsigned index = 0;
    while (LLVMGetOperandUse(LLVMGetUser(use), index) != use) {
        index++;
    }
    return index;
}

static bool calls(LLVMValueRef call, const char *name) {
    size_t length = 0;
    return g_str_equal(LLVMGetValueName2(LLVMGetCalledValue(call), &length), name);
}

static bool is_mark(LLVMValueRef user) {
    return LLVMIsAIntrinsicInst(user) && !LLVMIsAMemIntrinsic(user);
}

static bool calls_strtol(LLVMValueRef call) {
    return (calls(call, "strtol") || calls(call, "__isoc23_strtol")) &&
           LLVMGetNumArgOperands(call) == 3;
}

/* Whether the program only compares a pointer, and reads the one character that it points to. */
static bool is_glanced_at(LLVMValueRef pointer) {
    bool holds = LLVMGetTypeKind(LLVMTypeOf(pointer)) == LLVMPointerTypeKind;
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use != NULL && holds;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        holds = LLVMIsAICmpInst(user) ||
                (LLVMIsALoadInst(user) &&
                 LLVMTypeOf(user) == LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(user))));
    }
    return holds;
}

/* For the variable in which strtol says where the number ends. */
static bool is_only_glanced_at(LLVMValueRef end) {
    bool holds = LLVMIsAAllocaInst(end) != NULL;
    for (LLVMUseRef use = holds ? LLVMGetFirstUse(end) : NULL; use != NULL && holds;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool writes = index_of(use) == 1 &&
                      (LLVMIsAStoreInst(user) || (LLVMIsACallInst(user) && calls_strtol(user)));
        holds = writes || is_mark(user) || (LLVMIsALoadInst(user) && is_glanced_at(user));
    }
    return holds;
}

static bool is_parse(LLVMValueRef call) {
    if (!calls_strtol(call)) {
        return calls(call, "atoi") || calls(call, "atol");
    }
    LLVMValueRef end = LLVMGetOperand(call, 1);
    LLVMValueRef base = LLVMIsAConstantInt(LLVMGetOperand(call, 2));
    return base != NULL && LLVMConstIntGetZExtValue(base) == DECIMAL &&
           (LLVMIsNull(end) || is_only_glanced_at(end));
}

static bool is_unread_by_library(Search *search, LLVMValueRef call, unsigned index) {
    if (index == 0 && is_parse(call)) {
        g_ptr_array_add(search->parses, call);
        return true;
    }
    bool is_shown = index == 0 && calls(call, "fopen");
    for (size_t i = 0; i < G_N_ELEMENTS(SHOWING); i++) {
        is_shown |= calls(call, SHOWING[i].name) && index >= SHOWING[i].first &&
                    LLVMGetFirstUse(call) == NULL;
    }
    g_ptr_array_add(search->shows, LLVMGetOperandUse(call, index));
    return is_shown;
}

/* A function that is called just here sees nothing else in that parameter. */
static bool is_unread_by_call(Search *search, LLVMValueRef call, unsigned index, Level level) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (callee == NULL || LLVMIsDeclaration(callee)) {
        return callee != NULL && level == LEVEL_STRING && is_unread_by_library(search, call, index);
    }
    return index < LLVMCountParams(callee) && LLVMGetNextUse(LLVMGetFirstUse(callee)) == NULL &&
           is_unread(search, LLVMGetParam(callee, index), level);
}

/* A variable that this store alone writes. */
static bool is_unread_in_variable(Search *search, LLVMValueRef store, Level level) {
    LLVMValueRef variable = LLVMIsAAllocaInst(LLVMGetOperand(store, 1));
    bool holds = variable != NULL;
    for (LLVMUseRef use = holds ? LLVMGetFirstUse(variable) : NULL; use != NULL && holds;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        holds = user == store || is_mark(user) ||
                (LLVMIsALoadInst(user) && LLVMTypeOf(user) == LLVMTypeOf(variable) &&
                 is_unread(search, user, level));
    }
    return holds;
}

static bool is_unread_by(Search *search, LLVMValueRef user, unsigned index, Level level) {
    switch (LLVMGetInstructionOpcode(user)) {
    case LLVMICmp: return true;
    case LLVMCall: return is_unread_by_call(search, user, index, level);
    case LLVMStore: return index == 0 && is_unread_in_variable(search, user, level);
    case LLVMGetElementPtr: return level == LEVEL_VECTOR && is_unread(search, user, level);
    case LLVMLoad:
        return level == LEVEL_VECTOR && LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMPointerTypeKind &&
               is_unread(search, user, LEVEL_STRING);
    default: return false;
    }
}

static bool is_unread(Search *search, LLVMValueRef value, Level level) {
    bool holds = search->copies++ < MAX_COPIES;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use != NULL && holds; use = LLVMGetNextUse(use)) {
        holds = is_unread_by(search, LLVMGetUser(use), index_of(use), level);
    }
    search->copies--;
    return holds;
}

static void replace_texts(LLVMModuleRef module, LLVMTypeRef type, const GPtrArray *shows) {
    LLVMValueRef shown = LLVMAddFunction(module, "__facet_shown_text", type);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (unsigned i = 0; i < shows->len; i++) {
        LLVMValueRef call = LLVMGetUser(shows->pdata[i]);
        LLVMValueRef argument = LLVMGetUsedValue(shows->pdata[i]);
        LLVMPositionBuilderBefore(builder, call);
        LLVMSetOperand(call, index_of(shows->pdata[i]),
                       LLVMBuildCall2(builder, type, shown, &argument, 1, ""));
    }
    LLVMDisposeBuilder(builder);
}

void spare_unread_arguments(LLVMModuleRef module, LLVMValueRef main) {
    g_autoptr(GPtrArray) parses = g_ptr_array_new();
    g_autoptr(GPtrArray) shows = g_ptr_array_new();
    if (LLVMCountParams(main) < 2 || LLVMGetFirstUse(main) != NULL ||
        !is_unread(&(Search){parses, shows, 0}, LLVMGetParam(main, 1), LEVEL_VECTOR)) {
        return;
    }
    /* A call has a type of its own, and linking gives each function the right one. */
    LLVMTypeRef pointer = LLVMPointerTypeInContext(LLVMGetModuleContext(module), 0);
    LLVMTypeRef type = LLVMFunctionType(pointer, &pointer, 1, false);
    LLVMValueRef as_int = LLVMAddFunction(module, "__facet_spelled_int", type);
    LLVMValueRef as_long = LLVMAddFunction(module, "__facet_spelled_long", type);
    LLVMValueRef with_end = LLVMAddFunction(module, "__facet_spelled_up_to", type);
    for (unsigned i = 0; i < parses->len; i++) {
        LLVMValueRef call = parses->pdata[i];
        LLVMSetOperand(call, LLVMGetNumArgOperands(call),
                       calls_strtol(call)    ? with_end
                       : calls(call, "atoi") ? as_int
                                             : as_long);
    }
    replace_texts(module, type, shows);
}
