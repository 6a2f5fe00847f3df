#include "shared/system/files.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool is_stream(const char *path) {
    struct stat status;
    return g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static bool is_same_file(const char *first, const char *second) {
    struct stat one;
    struct stat other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool file_check_output(const char *path, char *const *inputs, GError **error) {
    for (char *const *input = inputs; *input != NULL; input++) {
        if (is_same_file(path, *input)) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST, "%s: cannot write: it is an input",
                        path);
            return false;
        }
    }
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        errno = EISDIR;
        return file_fail(path, "write", error);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    return is_stream(path) || access(folder, W_OK) == 0 || file_fail(path, "write", error);
}

bool file_write(const char *path, const char *text, size_t size, GError **error) {
    if (is_stream(path)) {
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
