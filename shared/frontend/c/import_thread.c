/* Where threads begin. All threads that run one function of the user's share one routine. */
#include "shared/frontend/c/importer.h"
#include "shared/frontend/c/main_parameters.h"

/* The operands of __facet_spawn. */
enum { SPAWN_START, SPAWN_SELF, SPAWN_FUNCTION, SPAWN_ARGUMENT };

static const char *const HOOK_SECTIONS = "\\.((preinit|init|fini)_array|[cd]tors)";

static FlatThread *begin_thread(Importer *importer, LLVMValueRef function) {
    importer->at = (Cursor){.position = importer->at.position};
    importer->at.activation = activation_new(importer, NULL, NULL);
    FlatThread thread = {.name = g_intern_string(symbol_name(function)),
                         .entry = new_label(importer),
                         .root = importer->at.activation->frame};
    g_array_append_val(importer->flat->threads, thread);
    emit_label(importer, thread.entry);
    return flat_thread(importer->flat, importer->flat->threads->len - 1);
}

static RegisterId address_of(Importer *importer, LLVMValueRef function) {
    return flat_address(importer->flat, site_of_global(importer, function), 0);
}

/* Whether the loader would call a function of the program's before or after main. */
static bool has_hooks(LLVMModuleRef module) {
    for (LLVMValueRef at = LLVMGetFirstGlobal(module); at != NULL; at = LLVMGetNextGlobal(at)) {
        const char *section = LLVMGetSection(at);
        if (section != NULL && g_regex_match_simple(HOOK_SECTIONS, section, 0, 0)) {
            return true;
        }
    }
    size_t length = 0;
    const char *assembly = LLVMGetModuleInlineAsm(module, &length);
    return (length > 0 && g_regex_match_simple(HOOK_SECTIONS, assembly, 0, 0)) ||
           LLVMGetNamedGlobal(module, "llvm.global_ctors") != NULL ||
           LLVMGetNamedGlobal(module, "llvm.global_dtors") != NULL;
}

void import_first_thread(Importer *importer) {
    LLVMModuleRef module = importer->module->module;
    LLVMValueRef main = LLVMGetNamedFunction(module, "main");
    begin_thread(importer, main);
    LLVMValueRef watch = LLVMGetNamedFunction(module, "__facet_watch_atoms");
    if (watch != NULL && !LLVMIsDeclaration(watch)) {
        g_autoptr(GArray) none = arguments_new(0, NULL);
        emit_call(importer, watch, none);
    }
    import_warnings_of_start(importer);
    if (has_hooks(module)) {
        emit_unsupported(importer, "a function with the constructor or destructor attribute");
    }
    g_autoptr(GArray) arguments = arguments_new(
        3, (RegisterId[]){address_of(importer, main),
                          flat_constant(importer->flat, 32, count_read_parameters(main)),
                          flat_constant(importer->flat, 32, count_read_arguments(main))});
    emit_call(importer, LLVMGetNamedFunction(module, "__facet_start"), arguments);
    emit(importer, (Op){.kind = OP_STOP});
}

static void import_thread(Importer *importer, LLVMValueRef start, LLVMValueRef function) {
    Flat *flat = importer->flat;
    FlatThread *thread = begin_thread(importer, function);
    thread->self = new_variable(importer, flat->pointer_width);
    thread->argument = new_variable(importer, flat->pointer_width);
    RegisterId self = emit_read(importer, thread->self);
    RegisterId argument = emit_read(importer, thread->argument);
    g_autoptr(GArray) arguments =
        arguments_new(3, (RegisterId[]){self, address_of(importer, function), argument});
    emit_call(importer, start, arguments);
    emit(importer, (Op){.kind = OP_FINISH, .a = flat_constant(flat, flat->pointer_width, 0)});
}

static RoutineId routine_of(Importer *importer, LLVMValueRef start, LLVMValueRef function) {
    g_autofree char *key = g_strdup_printf("%s %s", symbol_name(start), symbol_name(function));
    RoutineId routine = GPOINTER_TO_UINT(g_hash_table_lookup(importer->threads, key));
    if (routine != 0) {
        return routine;
    }
    routine = importer->flat->threads->len;
    g_hash_table_insert(importer->threads, g_steal_pointer(&key), GUINT_TO_POINTER(routine));
    Cursor creator = importer->at;
    Label resume = new_label(importer);
    emit_jump(importer, resume);
    import_thread(importer, start, function);
    importer->at = creator;
    emit_label(importer, resume);
    return routine;
}

void emit_spawn(Importer *importer, LLVMValueRef function, const GArray *arguments,
                const Bundle *result) {
    (void)result;
    const Argument *operands = (const Argument *)(const void *)arguments->data;
    SiteId start = flat_register(importer->flat, operands[SPAWN_START].value)->site;
    RoutineId routine =
        routine_of(importer, flat_site(importer->flat, start)->definition, function);
    emit(importer, (Op){.kind = OP_SPAWN,
                        .target = routine,
                        .a = operands[SPAWN_SELF].value,
                        .b = operands[SPAWN_ARGUMENT].value});
}
