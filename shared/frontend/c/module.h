/* The user's files and the library models that they need, as one LLVM module. */
#pragma once

#include <llvm-c/Core.h>

#include "shared/frontend/c/clang.h"

typedef struct {
    LLVMContextRef context;
    LLVMModuleRef module;
    GHashTable *used_names; /* the functions and globals that the user's own code names */
    char *diagnostic;       /* LLVM's last error */
    const Task *task;
    GArray *warnings; /* Warning */
    GPid exiting_clang;
} Module;

/* NULL, with `error` set, if a file does not compile or link, or none defines main. */
Module *module_load(const Task *task, GError **error);
void module_free(Module *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Module, module_free)
