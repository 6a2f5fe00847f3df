#include "shared/frontend/c/import.h"

#include "shared/frontend/c/importer.h"

static void clear_dispatch(void *dispatch) { g_array_unref(((Dispatch *)dispatch)->arguments); }

static Importer importer_new(const Module *module) {
    PropertySet properties = module->task->properties;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module->module);
    Importer importer = {
        .module = module,
        .layout = layout,
        .flat = flat_new(8 * LLVMPointerSize(layout), properties),
        .sites = g_hash_table_new(NULL, NULL),
        .thread_locals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .threads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .activations = g_ptr_array_new_with_free_func(activation_free),
        .dispatches = g_array_new(false, false, sizeof(Dispatch)),
        .uninitialised = g_array_new(false, false, sizeof(SiteId)),
        .warnings = g_array_new(false, false, sizeof(PlacedWarning)),
    };
    g_array_set_clear_func(importer.dispatches, clear_dispatch);
    importer.flat->checks_orders =
        !module->task->assumes_sequential_consistency && (properties & PROPERTIES_LIVENESS) == 0;
    return importer;
}

static void importer_clear(Importer *importer) {
    g_hash_table_unref(importer->sites);
    g_hash_table_unref(importer->thread_locals);
    g_hash_table_unref(importer->threads);
    g_ptr_array_unref(importer->activations);
    g_array_unref(importer->dispatches);
    g_array_unref(importer->uninitialised);
    g_clear_pointer(&importer->outline, outline_free);
    g_array_unref(importer->warnings);
}

const Outline *outline_of(Importer *importer) {
    if (importer->outline == NULL) {
        importer->outline = outline_read(importer->module->task);
    }
    if (!importer->outline->is_complete) {
        emit_unsupported(importer, "code whose meaning needs a syntax tree that is too large");
        return NULL;
    }
    return importer->outline;
}

static bool has_case(const Op *dispatch, SiteId function) {
    for (unsigned i = 0; i < dispatch->cases->len; i++) {
        if (g_array_index(dispatch->cases, DispatchCase, i).function == function) {
            return true;
        }
    }
    return false;
}

static void complete_dispatch(Importer *importer, const PointsTo *points_to, Dispatch dispatch) {
    Flat *flat = importer->flat;
    const Targets *targets = points_to_targets(points_to, flat_op(flat, dispatch.op)->a);
    for (unsigned i = 0; i < targets->count; i++) {
        SiteId site = targets->items[i].site;
        if (flat_site(flat, site)->kind == SITE_FUNCTION &&
            !has_case(flat_op(flat, dispatch.op), site)) {
            add_dispatch_case(importer, &dispatch, site);
        }
    }
}

/* New code may give a pointer new targets, and a new target brings new code. */
static void complete_dispatches(Importer *importer, PointsTo *points_to) {
    unsigned known_ops = 0;
    while (known_ops < importer->flat->ops->len && importer->limit == NULL) {
        import_initialisers(importer);
        known_ops = importer->flat->ops->len;
        points_to_update(points_to);
        for (unsigned i = 0, count = importer->dispatches->len; i < count; i++) {
            complete_dispatch(importer, points_to,
                              g_array_index(importer->dispatches, Dispatch, i));
        }
    }
}

Flat *import_module(const Module *module, PointsTo **points_to, const char **limit) {
    Importer importer = importer_new(module);
    *points_to = points_to_new(importer.flat);
    import_first_thread(&importer);
    complete_dispatches(&importer, *points_to);
    importer_clear(&importer);
    *limit = importer.limit;
    if (importer.limit != NULL) {
        g_clear_pointer(points_to, points_to_free);
        g_clear_pointer(&importer.flat, flat_free);
    }
    return importer.flat;
}
