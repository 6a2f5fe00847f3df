/* Globals, functions and thread-locals as sites, with their initial contents. */
#include "shared/frontend/c/importer.h"

static Site global_site(const Importer *importer, LLVMValueRef global) {
    if (LLVMIsAFunction(global)) {
        return (Site){.kind = SITE_FUNCTION,
                      .name = g_intern_string(symbol_name(global)),
                      .alignment = 1,
                      .definition = global};
    }
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    SourceVariable source = source_global(global);
    bool is_external = LLVMIsDeclaration(global);
    return (Site){.kind = SITE_GLOBAL,
                  .name = source.name,
                  .type = source.type,
                  .size = LLVMTypeIsSized(type) ? type_size(importer, type) : 0,
                  .alignment = MAX(LLVMGetAlignment(global), 1),
                  .is_read_only = LLVMIsGlobalConstant(global),
                  .is_zeroed = !is_external,
                  .is_external = is_external,
                  .definition = global};
}

/* Appends the scalars of a constant that are not 0. False if one of them is not modelled. */
static bool collect_cells(Importer *importer, LLVMValueRef value, int64_t offset, GArray *cells) {
    LLVMTypeRef type = LLVMTypeOf(value);
    bool is_structure = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    if (LLVMIsNull(value) || LLVMIsUndef(value)) {
        return true;
    }
    if (is_structure || LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        uint64_t count =
            is_structure ? LLVMCountStructElementTypes(type) : LLVMGetArrayLength2(type);
        bool is_modelled = true;
        for (unsigned i = 0; i < count; i++) {
            int64_t at = is_structure ? (int64_t)LLVMOffsetOfElement(importer->layout, type, i)
                                      : i * type_size(importer, LLVMGetElementType(type));
            is_modelled &=
                collect_cells(importer, LLVMGetAggregateElement(value, i), offset + at, cells);
        }
        return is_modelled;
    }
    if (type_width(importer, type) == 0) {
        return false;
    }
    InitialCell cell = {offset, register_of(importer, value)};
    g_array_append_val(cells, cell);
    return flat_register(importer->flat, cell.value)->kind == REGISTER_CONSTANT;
}

/* Puts a new block before all that the thread does, and leaves the importer inside it. */
static Label begin_prologue(Importer *importer, RoutineId thread) {
    Label former_entry = flat_thread(importer->flat, thread)->entry;
    Label entry = new_label(importer);
    flat_thread(importer->flat, thread)->entry = entry;
    emit_label(importer, entry);
    return former_entry;
}

static void initialise_thread_local(Importer *importer, SiteId id) {
    Flat *flat = importer->flat;
    const Site site = *flat_site(flat, id);
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(InitialCell));
    if (site.is_external ||
        !collect_cells(importer, LLVMGetInitializer(site.definition), 0, cells)) {
        emit_unsupported(importer, "the initial value of '%s'", site.name);
    }
    RegisterId size = flat_constant(flat, flat->pointer_width, site.size);
    emit(importer, (Op){.kind = OP_ALLOCATE, .site = id, .a = size});
    for (unsigned i = 0; i < cells->len; i++) {
        InitialCell cell = g_array_index(cells, InitialCell, i);
        emit(importer,
             (Op){.kind = OP_STORE, .a = flat_address(flat, id, cell.offset), .b = cell.value});
    }
}

static void initialise_global(Importer *importer, SiteId id) {
    const Site site = *flat_site(importer->flat, id);
    GArray *cells = g_array_new(false, false, sizeof(InitialCell));
    flat_site(importer->flat, id)->initial = cells;
    if (!collect_cells(importer, LLVMGetInitializer(site.definition), 0, cells)) {
        g_array_set_size(cells, 0);
        emit_unsupported(importer, "the initial value of '%s'", site.name);
    }
}

void import_initialisers(Importer *importer) {
    for (unsigned i = 0; i < importer->uninitialised->len; i++) {
        SiteId id = g_array_index(importer->uninitialised, SiteId, i);
        const Site *site = flat_site(importer->flat, id);
        bool is_thread_local = site->kind == SITE_THREAD_LOCAL;
        importer->at = (Cursor){.activation = importer->activations->pdata[site->frame],
                                .is_initialising = true};
        Label former_entry =
            begin_prologue(importer, flat_frame(importer->flat, site->frame)->thread);
        (is_thread_local ? initialise_thread_local : initialise_global)(importer, id);
        emit_jump(importer, former_entry);
    }
    g_array_set_size(importer->uninitialised, 0);
}

static SiteId site_of_thread_local(Importer *importer, LLVMValueRef global) {
    RoutineId thread = flat_frame(importer->flat, importer->at.activation->frame)->thread;
    g_autofree char *key = g_strdup_printf("%u %s", thread, symbol_name(global));
    SiteId id = GPOINTER_TO_UINT(g_hash_table_lookup(importer->thread_locals, key));
    if (id == 0) {
        Site site = global_site(importer, global);
        site.kind = SITE_THREAD_LOCAL;

        site.frame = flat_thread(importer->flat, thread)->root;
        id = flat_add_site(importer->flat, site);
        g_hash_table_insert(importer->thread_locals, g_steal_pointer(&key), GUINT_TO_POINTER(id));
        g_array_append_val(importer->uninitialised, id);
    }
    return id;
}

SiteId site_of_global(Importer *importer, LLVMValueRef global) {
    if (LLVMIsAGlobalVariable(global) && LLVMIsThreadLocal(global)) {
        return site_of_thread_local(importer, global);
    }
    SiteId id = GPOINTER_TO_UINT(g_hash_table_lookup(importer->sites, global));
    if (id != 0) {
        return id;
    }
    Site site = global_site(importer, global);
    id = flat_add_site(importer->flat, site);
    g_hash_table_insert(importer->sites, global, GUINT_TO_POINTER(id));
    if (site.is_zeroed && !LLVMIsNull(LLVMGetInitializer(global))) {
        g_array_append_val(importer->uninitialised, id);
    }
    return id;
}
