#include "shared/frontend/c/hints.h"

#include <llvm-c/Core.h>
#include <string.h>

#include "shared/frontend/c/clang.h"
#include "shared/frontend/c/importer.h"

/* Before a pattern, this makes it pass over strings, comments and the names of headers. */
#define IN_CODE                                                                                    \
    "(?:'\\\\?\"'|\"(?:\\\\.|[^\"\\\\\\n])*+\"|/\\*(?s:.*?)\\*/|//"                                \
    ".*|#\\s*include.*)(*SKIP)(*FAIL)|"

static const char DIVISION_BY_MINUS_ONE[] = IN_CODE "[/%][\\s(]*-1";
/* The usual guard against overflow, INT_MAX / n, is none. */
static const char DIVISION_BY_UNKNOWN[] = IN_CODE "(?:2147483647|INT_MAX)\\s*/(*SKIP)(*FAIL)|"
                                                  "[/%][\\s(]*+(?!sizeof|\\d\\w*+\\s*+[^-])";
static const char EXTREME_NUMBER[] = "_MIN\\b|_MAX(__)?\\b|214748364|1073741824|922337203|0[xX]["
                                     "478][0fF]{7}|<<\\s*(3[01]|6[23]|\\()|>>\\s*1";
static const char VOID_CAST_OF_ACCESS[] = "\\(\\s*void\\s*\\)[\\s(]*(\\*|\\w+\\s*(\\[|->))";

static bool has_match(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* INT_MIN / -1 in an initialiser, of which either side may be a macro. */
static bool may_divide_minimum(const char *text) {
    return has_match(DIVISION_BY_MINUS_ONE, text) ||
           (has_match(DIVISION_BY_UNKNOWN, text) && has_match(EXTREME_NUMBER, text));
}

/* Many programs say `(void)argument;`, which leaves the same code as `*argument;` does. */
static bool is_cast_to_void(LLVMValueRef variable, const char *text) {
    const char *symbol = symbol_name(variable);
    g_autofree char *name = g_regex_escape_string(symbol, (int)strcspn(symbol, "."));
    g_autofree char *pattern = g_strdup_printf("\\(\\s*void\\s*\\)[\\s(]*%s\\b", name);
    return LLVMIsAAllocaInst(variable) && has_match(pattern, text);
}

static bool is_unused_address(LLVMValueRef instruction, const char *text) {
    if (LLVMGetFirstUse(instruction) != NULL ||
        LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMPointerTypeKind) {
        return false;
    }
    return LLVMIsALoadInst(instruction) ? !is_cast_to_void(LLVMGetOperand(instruction, 0), text)
                                        : LLVMIsAGetElementPtrInst(instruction) != NULL;
}

static bool has_unused_address(LLVMValueRef function, const char *text) {
    LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);
    for (; block != NULL; block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef at = LLVMGetFirstInstruction(block);
        for (; at != NULL; at = LLVMGetNextInstruction(at)) {
            if (is_unused_address(at, text)) {
                return true;
            }
        }
    }
    return false;
}

/* Of `*p;` for a structure, clang computes only the address. */
static bool may_drop_read(LLVMModuleRef compiled, const char *text) {
    bool is_found = has_match(VOID_CAST_OF_ACCESS, text);
    LLVMValueRef function = LLVMGetFirstFunction(compiled);
    for (; function != NULL && !is_found; function = LLVMGetNextFunction(function)) {
        is_found = has_unused_address(function, text);
    }
    return is_found;
}

void add_hints(const Task *task, GString *own_text, LLVMModuleRef compiled, GArray *warnings) {
    for (unsigned i = 0; i < task->compiler_flags->len; i++) {
        g_string_append_printf(own_text, "\n%s", (const char *)task->compiler_flags->pdata[i]);
    }
    if ((task->properties & PROPERTY_NO_OVERFLOW) && may_divide_minimum(own_text->str)) {
        g_array_append_val(warnings, ((Warning){.kind = WARNING_SILENT_OVERFLOW}));
    }
    if ((task->properties & PROPERTY_VALID_DEREF) && may_drop_read(compiled, own_text->str)) {
        g_array_append_val(warnings, ((Warning){.kind = WARNING_DROPPED_READ}));
    }
}
