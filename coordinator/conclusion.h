/* How a task ends. A conclusion is a JSON object, so that it can travel in a message: it has
 * `verdict`, the last line, and `text`, the lines above that; or `error`, for bad input; or
 * `text` alone, for --dump-program. */
#pragma once

#include "shared/program/property.h"
#include "shared/system/json.h"

json_t *conclusion_true(const char *text);
json_t *conclusion_false(Property violated, const char *text);
json_t *conclusion_unknown(const char *reason, const char *text);
json_t *conclusion_error(const GError *error);

/* One of the EXIT_ values of options.h. */
int conclusion_status(const json_t *conclusion);

/* Prints an error to standard error, and all else to standard output. Returns the exit status. */
int conclusion_print(const json_t *conclusion);
