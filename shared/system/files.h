/* Output files. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* Replaces the file at once, so that a failed write leaves the old one whole. A symbolic link is
 * followed, and a device or a pipe is simply written to. */
bool file_write(const char *path, const char *text, size_t size, GError **error);

bool file_write_json(const char *path, const json_t *json, GError **error);

/* Whether `file_write` is likely to succeed, and would not replace one of `inputs`. */
bool file_check_output(const char *path, char *const *inputs, GError **error);

/* Sets `error` from errno, to "PATH: cannot ACTION: CAUSE", and returns false. */
bool file_fail(const char *path, const char *action, GError **error);
