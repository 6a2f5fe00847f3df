/* Conveniences for jansson, whose values also serve as the bodies of messages. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A string for a file or for people: what is not UTF-8 is replaced. NULL gives null. */
json_t *json_text(const char *text);

/* A string that keeps its bytes, such as a path, for messages only. NULL gives null. */
json_t *json_bytes(const char *text);

/* Likewise, for any bytes; and back, where what is no string gives no bytes. */
json_t *json_from_blob(GBytes *blob);
GBytes *json_to_blob(const json_t *string);

/* An array of json_bytes. `list` ends with NULL, and may itself be NULL. */
json_t *json_from_list(char *const *list);

/* Likewise, of json_text. */
json_t *json_texts(char *const *list);

/* The strings in an array, as a list that ends with NULL. */
GStrv json_to_list(const json_t *array);

/* A member of an object; NULL, 0 or false if it is absent or of another type. */
const char *json_get_string(const json_t *object, const char *key);
json_int_t json_get_integer(const json_t *object, const char *key);
double json_get_number(const json_t *object, const char *key);
bool json_get_boolean(const json_t *object, const char *key);

/* A member that is a string, interned and fit to print; else `otherwise`. */
const char *json_get_text(const json_t *object, const char *key, const char *otherwise);
