#include "shared/system/companion.h"

#include <glib.h>

char *companion_path(const char *name) {
    static const char *const places[] = {".", "../lib/facet"};
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    for (size_t i = 0; program != NULL && i < G_N_ELEMENTS(places); i++) {
        g_autofree char *folder = g_path_get_dirname(program);
        g_autofree char *path = g_build_filename(folder, places[i], name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) {
            return g_steal_pointer(&path);
        }
    }
    return g_build_filename(FACET_BUILD_FOLDER, name, NULL);
}
