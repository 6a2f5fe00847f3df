#include "coordinator/conclusion.h"

#include "coordinator/options.h"

static json_t *conclusion_new(const char *word, const char *detail, const char *text) {
    g_autofree char *line =
        detail == NULL ? g_strdup(word) : g_strdup_printf("%s(%s)", word, detail);
    return json_pack("{so so}", "verdict", json_text(g_strdelimit(line, "\r\n", ' ')), "text",
                     json_text(text));
}

json_t *conclusion_true(const char *text) { return conclusion_new("TRUE", NULL, text); }

json_t *conclusion_false(Property violated, const char *text) {
    return conclusion_new("FALSE", property_name(violated), text);
}

json_t *conclusion_unknown(const char *reason, const char *text) {
    return conclusion_new("UNKNOWN", reason, text);
}

json_t *conclusion_error(const GError *error) {
    return json_pack("{so}", "error", json_text(error->message));
}

int conclusion_status(const json_t *conclusion) {
    const char *verdict = json_get_string(conclusion, "verdict");
    if (verdict == NULL) {
        return json_get_string(conclusion, "text") != NULL ? EXIT_SUCCESS : EXIT_BAD_INPUT;
    }
    if (g_str_equal(verdict, "TRUE")) {
        return EXIT_TRUE;
    }
    return g_str_has_prefix(verdict, "FALSE(") ? EXIT_FALSE : EXIT_UNKNOWN;
}

int conclusion_print(const json_t *conclusion) {
    const char *error = json_get_string(conclusion, "error");
    const char *text = json_get_string(conclusion, "text");
    const char *verdict = json_get_string(conclusion, "verdict");
    if (error != NULL) {
        (void)fprintf(stderr, "%s\n", error);
    }
    if (text != NULL) {
        (void)fputs(text, stdout);
    }
    if (verdict != NULL) {
        puts(verdict);
    }
    return conclusion_status(conclusion);
}
