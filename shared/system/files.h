/* Output files, and paths. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* Call it first. A write past a quota then fails instead of killing the process, and what is
 * printed to a closed standard stream cannot land in a file that took over its descriptor. */
void files_make_failures_visible(void);

/* Replaces the file at once, so that a failed write leaves the old one whole. Its permissions stay.
 * A symbolic link is followed, and a device or a pipe is simply written to. */
bool file_write(const char *path, const char *text, size_t size, GError **error);

bool file_write_json(const char *path, const json_t *json, GError **error);

/* Whether `file_write` is likely to succeed, and would not replace one of `others`: the
 * command's inputs and further outputs. */
bool file_check_output(const char *path, char *const *others, GError **error);

/* Makes the folder and its parents, unless they exist. */
bool folder_make(const char *path, GError **error);

/* Sets `error` from errno, to "PATH: cannot ACTION: CAUSE", and returns false. */
bool file_fail(const char *path, const char *action, GError **error);

/* glob() recurses once for each folder of a pattern. */
enum { MAX_PATTERN_BYTES = 1024 };

/* `name`, taken relative to the folder of the file `neighbour`. */
char *path_beside(const char *neighbour, const char *name);

/* Likewise the paths that a shell pattern matches, sorted. None, if the pattern is too long. */
GStrv paths_matching(const char *neighbour, const char *pattern);
