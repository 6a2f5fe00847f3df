#include "shared/frontend/text_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "shared/frontend/translate.h"

static bool is_readable_size(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        g_set_error(error, INPUT_ERROR, 0, "%s: %s", path, g_strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        g_set_error(error, INPUT_ERROR, 0, "%s: not a regular file", path);
    } else if (status.st_size > (off_t)MAX_TEXT_FILE_MEGABYTES << 20) {
        g_set_error(error, INPUT_ERROR, 0, "%s: larger than %d MB", path, MAX_TEXT_FILE_MEGABYTES);
    } else {
        return true;
    }
    return false;
}

static char *with_plain_line_ends(char *text) {
    char *end = text;
    for (const char *at = text; *at != '\0'; at++) {
        if (at[0] != '\r' || at[1] != '\n') {
            *end++ = *at == '\r' ? '\n' : *at;
        }
    }
    *end = '\0';
    return text;
}

char *text_file_read(const char *path, GError **error) {
    static const char utf8_mark[] = "\xEF\xBB\xBF";
    g_autofree char *bytes = NULL;
    g_autoptr(GError) failure = NULL;
    gsize size = 0;
    if (!is_readable_size(path, error)) {
        return NULL;
    }
    if (g_file_get_contents(path, &bytes, &size, &failure) &&
        (g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF"))) {
        g_autofree char *wide = bytes;
        bytes = g_convert(wide, (gssize)size, "UTF-8", "UTF-16", NULL, &size, &failure);
    }
    if (!bytes || strlen(bytes) != size) {
        g_set_error(error, INPUT_ERROR, 0, "%s: %s", path,
                    failure ? failure->message : "not a text file: it holds a NUL byte");
        return NULL;
    }
    size_t start = g_str_has_prefix(bytes, utf8_mark) ? strlen(utf8_mark) : 0;
    return with_plain_line_ends(g_strdup(bytes + start));
}

gboolean path_has_suffix(const char *path, const char *suffix) {
    size_t length = strlen(path);
    return length >= strlen(suffix) &&
           g_ascii_strcasecmp(path + length - strlen(suffix), suffix) == 0;
}
