#include "shared/system/json.h"

json_t *json_text(const char *text) {
    g_autofree char *valid = text == NULL ? NULL : g_utf8_make_valid(text, -1);
    return json_bytes(valid);
}

json_t *json_bytes(const char *text) {
    return text == NULL ? json_null() : json_string_nocheck(text);
}

json_t *json_from_blob(GBytes *blob) {
    size_t size = 0;
    const char *bytes = g_bytes_get_data(blob, &size);
    return json_stringn_nocheck(size > 0 ? bytes : "", size);
}

GBytes *json_to_blob(const json_t *string) {
    return g_bytes_new(json_string_value(string), json_string_length(string));
}

static json_t *array_of(char *const *list, json_t *(*convert)(const char *text)) {
    json_t *array = json_array();
    for (char *const *item = list; item != NULL && *item != NULL; item++) {
        json_array_append_new(array, convert(*item));
    }
    return array;
}

json_t *json_from_list(char *const *list) { return array_of(list, json_bytes); }
json_t *json_texts(char *const *list) { return array_of(list, json_text); }

GStrv json_to_list(const json_t *array) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *item = json_string_value(json_array_get(array, i));
        if (item != NULL) {
            g_strv_builder_add(builder, item);
        }
    }
    return g_strv_builder_end(builder);
}

const char *json_get_string(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

json_int_t json_get_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

double json_get_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

bool json_get_boolean(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

const char *json_get_text(const json_t *object, const char *key, const char *otherwise) {
    const char *text = json_get_string(object, key);
    g_autofree char *valid = text == NULL ? NULL : g_utf8_make_valid(text, -1);
    return valid == NULL ? otherwise : g_intern_string(valid);
}
