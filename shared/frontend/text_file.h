/* Text files as people save them. */
#pragma once

#include <glib.h>

enum { MAX_TEXT_FILE_MEGABYTES = 64 };

/* The text of a regular file, without a byte order mark and converted from UTF-16 if the mark says
 * so. Every line ends in "\n" alone. NULL, with an INPUT_ERROR, if it cannot be read, is too large
 * or holds a NUL. */
char *text_file_read(const char *path, GError **error);

/* Whether `path` ends in `suffix`, in any letter case. */
gboolean path_has_suffix(const char *path, const char *suffix);
