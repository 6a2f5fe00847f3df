#include "shared/report/sources.h"

#include "shared/frontend/text_file.h"

Sources *sources_new(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static GPtrArray *read_lines(const char *path) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = text_file_read(path, NULL);
    g_autofree char **parts = g_strsplit(text != NULL ? text : "", "\n", -1);
    for (char **part = parts; *part != NULL; part++) {
        g_ptr_array_add(lines, g_strchomp(*part));
    }
    return lines;
}

const char *sources_line(Sources *sources, Position position) {
    if (position.file == NULL || position.line == 0) {
        return "";
    }
    GPtrArray *lines = g_hash_table_lookup(sources, position.file);
    if (lines == NULL) {
        lines = read_lines(position.file);
        g_hash_table_insert(sources, (void *)position.file, lines);
    }
    return position.line <= lines->len ? lines->pdata[position.line - 1] : "";
}

char *printable(const char *text) {
    char *copy = g_utf8_make_valid(text, -1);
    for (char *at = copy; *at != '\0'; at++) {
        *at = g_ascii_iscntrl(*at) ? ' ' : *at;
    }
    return copy;
}
