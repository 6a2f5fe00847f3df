#include "shared/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

void files_make_failures_visible(void) {
    (void)signal(SIGXFSZ, SIG_IGN);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDONLY); /* takes the lowest free descriptor, and refuses writes */
        }
    }
}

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
    if (stat(first, &one) == 0 && stat(second, &other) == 0) {
        return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
    }
    g_autofree char *first_path = g_canonicalize_filename(first, NULL);
    g_autofree char *second_path = g_canonicalize_filename(second, NULL);
    return g_str_equal(first_path, second_path);
}

/* Replacing a file needs only the folder's permission, so we ask for the file's as well. */
static bool may_replace(const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        errno = EISDIR;
        return file_fail(path, "write", error);
    }
    g_autofree char *target = realpath(path, NULL);
    g_autofree char *folder = g_path_get_dirname(target != NULL ? target : path);
    return (access(folder, W_OK) == 0 && (target == NULL || access(target, W_OK) == 0)) ||
           file_fail(path, "write", error);
}

bool file_check_output(const char *path, char *const *others, GError **error) {
    if (is_stream(path)) {
        return true;
    }
    for (char *const *other = others; *other != NULL; other++) {
        if (is_same_file(path, *other)) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                        "%s: cannot write: it is an input or another output", path);
            return false;
        }
    }
    return may_replace(path, error);
}

bool folder_make(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 || file_fail(path, "make this folder", error);
}

bool file_write(const char *path, const char *text, size_t size, GError **error) {
    if (is_stream(path)) {
        return write_in_place(path, text, size, error);
    }
    if (!may_replace(path, error)) {
        return false;
    }
    g_autofree char *target = realpath(path, NULL);
    struct stat old;
    int mode = stat(path, &old) == 0 ? (int)(old.st_mode & ACCESSPERMS) : DEFFILEMODE;
    if (!g_file_set_contents_full(
            target != NULL ? target : path, text, (gssize)size,
            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, mode, error)) {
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

char *path_beside(const char *neighbour, const char *name) {
    if (g_path_is_absolute(name) || strchr(neighbour, '/') == NULL) {
        return g_strdup(name);
    }
    g_autofree char *folder = g_path_get_dirname(neighbour);
    return g_build_filename(folder, name, NULL);
}

GStrv paths_matching(const char *neighbour, const char *pattern) {
    g_autoptr(GString) literal = g_string_new(NULL);
    for (const char *letter = neighbour; *letter != '\0'; letter++) {
        g_string_append_printf(literal, strchr("*?[\\", *letter) != NULL ? "\\%c" : "%c", *letter);
    }
    g_autofree char *anchored = path_beside(literal->str, pattern);
    glob_t matches = {0};
    bool is_found = strlen(pattern) <= MAX_PATTERN_BYTES && glob(anchored, 0, NULL, &matches) == 0;
    GStrv paths = is_found ? g_strdupv(matches.gl_pathv) : g_new0(char *, 1);
    globfree(&matches);
    return paths;
}
