#include "shared/system/files.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

bool file_fail(const char *path, const char *action, GError **error) {
    int cause = errno;
    g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(cause), "%s: cannot %s: %s", path,
                action, g_strerror(cause));
    return false;
}

static bool write_in_place(const char *path, const char *text, size_t size, GError **error) {
    FILE *file = fopen(path, "ae");
    if (file == NULL) {
        return file_fail(path, "write", error);
    }
    bool is_written = fwrite(text, 1, size, file) == size;
    return (fclose(file) == 0 && is_written) || file_fail(path, "write", error);
}

bool file_write(const char *path, const char *text, size_t size, GError **error) {
    struct stat status;
    bool is_descriptor = g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/");
    if (is_descriptor || (stat(path, &status) == 0 && !S_ISREG(status.st_mode))) {
        return write_in_place(path, text, size, error);
    }
    g_autofree char *target = realpath(path, NULL);
    if (!g_file_set_contents(target != NULL ? target : path, text, (gssize)size, error)) {
        g_prefix_error(error, "%s: cannot write: ", path);
        return false;
    }
    return true;
}

bool file_write_json(const char *path, const json_t *json, GError **error) {
    g_autofree char *text = json_dumps(json, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    g_assert(text != NULL);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    return file_write(path, line, strlen(line), error);
}
