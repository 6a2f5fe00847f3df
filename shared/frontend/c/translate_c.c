/* The C front end: clang -> module -> flat code -> program. */
#include "shared/frontend/c/import.h"
#include "shared/frontend/c/lower.h"

Program *translate_c(const Task *task, GError **error) {
    g_autoptr(Module) module = module_load(task, error);
    if (module == NULL) {
        return NULL;
    }
    PointsTo *points_to = NULL;
    const char *limit = NULL;
    Flat *flat = import_module(module, &points_to, &limit);
    if (flat == NULL) {
        g_set_error(error, INPUT_ERROR, 0, "%s: %s", (const char *)task->files->pdata[0], limit);
        return NULL;
    }
    Program *program = lower(flat, points_to);
    points_to_free(points_to);
    flat_free(flat);
    return program;
}
