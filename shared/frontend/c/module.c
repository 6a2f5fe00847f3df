#include "shared/frontend/c/module.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>

#include "shared/frontend/c/cleanup_handlers.h"
#include "shared/frontend/c/hints.h"
#include "shared/frontend/c/mutex_kinds.h"
#include "shared/frontend/c/unread_arguments.h"
#include "shared/frontend/temporal.h"
#include "shared/frontend/text_file.h"
#include "shared/system/embed.h"

/* The library's bitcode for each data model lies inside the executable. */
EMBED(facet_library_32, FACET_LIBRARY_DIRECTORY "/library32.bc");
EMBED(facet_library_64, FACET_LIBRARY_DIRECTORY "/library64.bc");

/* What the front end calls itself. */
static const char *const LIBRARY_ROOTS[] = {"__facet_start", "memcpy", "memmove", "memset"};
enum { FIRST_MEMORY_ROOT = 1, WIDEST_UNIT = 8 };

/* clang expands or folds calls of these, even if the program has its own. */
static const char *const EXPANDED[] = {"abs",    "labs",   "llabs",   "bzero",  "memchr",
                                       "memcmp", "memcpy", "memmove", "memset", "strchr",
                                       "strcmp", "strlen", "strncmp"};

static void keep_diagnostic(LLVMDiagnosticInfoRef info, void *context) {
    Module *module = context;
    if (LLVMGetDiagInfoSeverity(info) == LLVMDSError) {
        LLVMDisposeMessage(module->diagnostic);
        module->diagnostic = LLVMGetDiagInfoDescription(info);
    }
}

static bool link_in(Module *module, LLVMModuleRef part) {
    if (module->module == NULL) {
        module->module = part;
        return true;
    }
    return !LLVMLinkModules2(module->module, part);
}

static bool add_file(Module *module, const Task *task, const char *path, GStrv flags,
                     GError **error) {
    g_autofree char *text = text_file_read(path, error); /* refuses what is no source file */
    g_autofree char *atoms = module->module == NULL ? temporal_source(task) : NULL;
    g_autoptr(GString) own_text = g_string_new(text);
    g_autoptr(GByteArray) bitcode = text == NULL
                                        ? NULL
                                        : clang_compile(task, path, atoms, flags, module->warnings,
                                                        own_text, &module->exiting_clang, error);
    if (bitcode == NULL) {
        return false;
    }
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange((const char *)bitcode->data,
                                                                       bitcode->len, path, false);
    LLVMModuleRef part = NULL;
    bool is_added = !LLVMParseBitcodeInContext2(module->context, buffer, &part);
    if (is_added) {
        add_hints(task, own_text, part, module->warnings);
        is_added = link_in(module, part);
    }
    LLVMDisposeMemoryBuffer(buffer);
    if (!is_added) {
        g_set_error(error, INPUT_ERROR, 0, "%s: %s", path,
                    module->diagnostic != NULL ? module->diagnostic : "cannot be linked");
    }
    return is_added;
}

static bool add_files(Module *module, const Task *task, GStrv flags, GError **error) {
    for (unsigned i = 0; i < task->files->len; i++) {
        if (!add_file(module, task, task->files->pdata[i], flags, error)) {
            return false;
        }
    }
    return true;
}

static GStrv flags_for_own_functions(LLVMModuleRef module) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(EXPANDED); i++) {
        LLVMValueRef own = LLVMGetNamedFunction(module, EXPANDED[i]);
        if (own != NULL && !LLVMIsDeclaration(own) && LLVMGetLinkage(own) != LLVMInternalLinkage) {
            g_autofree char *flag = g_strconcat("-fno-builtin-", EXPANDED[i], NULL);
            g_strv_builder_add(flags, flag);
        }
    }
    return g_strv_builder_end(flags);
}

/* Which functions the program defines is known only once it is compiled, so that may take twice. */
static bool add_program(Module *module, const Task *task, GError **error) {
    if (!add_files(module, task, (char *[]){NULL}, error)) {
        return false;
    }
    g_auto(GStrv) flags = flags_for_own_functions(module->module);
    if (flags[0] == NULL) {
        return true;
    }
    g_clear_pointer(&module->module, LLVMDisposeModule);
    g_array_set_size(module->warnings, 0);
    return add_files(module, task, flags, error);
}

static void for_each_symbol(LLVMModuleRef module, void (*visit)(LLVMValueRef, void *),
                            void *context) {
    for (LLVMValueRef at = LLVMGetFirstFunction(module); at != NULL; at = LLVMGetNextFunction(at)) {
        visit(at, context);
    }
    for (LLVMValueRef at = LLVMGetFirstGlobal(module); at != NULL; at = LLVMGetNextGlobal(at)) {
        visit(at, context);
    }
}

static void record_name(LLVMValueRef symbol, void *names) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(symbol, &length);
    g_hash_table_add(names, g_strndup(name, length));
}

/* The linker then takes a model only if it is needed and the user has no definition. */
static void make_optional(LLVMValueRef symbol, void *unused) {
    (void)unused;
    if (!LLVMIsDeclaration(symbol) && LLVMGetLinkage(symbol) == LLVMExternalLinkage) {
        LLVMSetLinkage(symbol, LLVMLinkOnceAnyLinkage);
    }
}

static void require_model(const Module *module, LLVMModuleRef library, const char *name) {
    if (LLVMGetNamedFunction(module->module, name) == NULL) {
        LLVMValueRef model = LLVMGetNamedFunction(library, name);
        LLVMAddFunction(module->module, name, LLVMGlobalGetValueType(model));
    }
}

static void require_roots(const Module *module, LLVMModuleRef library) {
    for (size_t i = 0; i < G_N_ELEMENTS(LIBRARY_ROOTS); i++) {
        require_model(module, library, LIBRARY_ROOTS[i]);
        for (unsigned unit = 2; i >= FIRST_MEMORY_ROOT && unit <= WIDEST_UNIT; unit *= 2) {
            g_autofree char *name = g_strdup_printf("__facet_%s_%u", LIBRARY_ROOTS[i], unit);
            require_model(module, library, name);
        }
    }
}

static bool add_library(Module *module) {
    bool is_narrow = LLVMPointerSize(LLVMGetModuleDataLayout(module->module)) == 4;
    const char *start = is_narrow ? facet_library_32 : facet_library_64;
    const char *end = is_narrow ? facet_library_32_end : facet_library_64_end;
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(
        start, (uintptr_t)end - (uintptr_t)start, "library", false);
    LLVMModuleRef library = NULL;
    if (LLVMGetBitcodeModuleInContext2(module->context, buffer, &library)) {
        return false;
    }
    for_each_symbol(library, make_optional, NULL);
    require_roots(module, library);
    return link_in(module, library);
}

static bool complete(Module *module, const char *first_path, GError **error) {
    LLVMValueRef main = LLVMGetNamedFunction(module->module, "main");
    if (main == NULL || LLVMIsDeclaration(main)) {
        g_set_error(error, INPUT_ERROR, 0, "%s: the program has no function 'main'", first_path);
        return false;
    }
    spare_unread_arguments(module->module, main);
    hand_over_cleanup_handlers(module->module);
    for_each_symbol(module->module, record_name, module->used_names);
    if (initialises_mutex_kind(module->module)) {
        g_hash_table_add(module->used_names, g_strdup("PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP"));
    }
    if (!add_library(module)) {
        g_set_error(error, INPUT_ERROR, 0, "%s: cannot be linked with facet's library models: %s",
                    first_path,
                    module->diagnostic != NULL ? module->diagnostic : "no reason given");
        return false;
    }
    /* The C API can read llvm.dbg.declare calls, but not the records that replaced them. */
    LLVMSetIsNewDbgInfoFormat(module->module, false);
    return true;
}

/* The reader would verify each module, to drop debug information that an older LLVM wrote. */
static void trust_debug_information(void) {
    static bool is_done;
    if (!is_done) {
        LLVMParseCommandLineOptions(
            2, (const char *[]){"facet", "-disable-auto-upgrade-debug-info"}, NULL);
        is_done = true;
    }
}

Module *module_load(const Task *task, GError **error) {
    trust_debug_information();
    g_autoptr(Module) module = g_new0(Module, 1);
    module->task = task;
    module->warnings = g_array_new(false, false, sizeof(Warning));
    module->context = LLVMContextCreate();
    module->used_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    LLVMContextSetDiagnosticHandler(module->context, keep_diagnostic, module);
    if (!add_program(module, task, error)) {
        return NULL;
    }
    return complete(module, task->files->pdata[0], error) ? g_steal_pointer(&module) : NULL;
}

void module_free(Module *module) {
    LLVMDisposeMessage(module->diagnostic);
    LLVMContextDispose(module->context);
    g_hash_table_unref(module->used_names);
    g_array_unref(module->warnings);
    clang_await(&module->exiting_clang);
    g_free(module);
}
