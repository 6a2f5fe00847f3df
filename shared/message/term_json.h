/* Terms as JSON, for certificates. Reading takes any JSON, or NULL. */
#pragma once

#include <jansson.h>

#include "shared/program/program.h"

/* One value for the whole list, in which shared subterms are written once. */
json_t *terms_to_json(size_t count, const Term *terms);

/* Appends the list to `terms` and returns NULL, or appends nothing and returns what is wrong. If
 * `program` is not NULL, every variable must be one of its own, with the right sort. */
const char *terms_from_json(const json_t *json, const Program *program, GPtrArray *terms);
