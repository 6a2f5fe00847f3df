#include "coordinator/report/formats.h"

/* Quotes do not keep a spreadsheet from evaluating a cell; a leading apostrophe does. */
static void append_cell(GString *csv, const char *text) {
    char first = text[strspn(text, " ")];
    g_string_append(csv, first != '\0' && strchr("=+-@", first) != NULL ? "\"'" : "\"");
    for (; *text != '\0'; text++) {
        if (*text == '"') {
            g_string_append_c(csv, '"');
        }
        g_string_append_c(csv, *text);
    }
    g_string_append(csv, "\",");
}

GString *format_csv(const Results *results) {
    GString *csv =
        g_string_new("task,property,category,configuration,status,verdict,expected,strategy,error,"
                     "repeat,wall_s,cpu_s,winner_cpu_s,peak_memory_bytes\r\n");
    for (unsigned i = 0; i < results->rows->len; i++) {
        const Result *row = results_row(results, i);
        append_cell(csv, row->task);
        append_cell(csv, row->property);
        append_cell(csv, row->category);
        append_cell(csv, results_setup(results, row->setup)->name);
        append_cell(csv, row_status_names[row->status]);
        append_cell(csv, row->verdict);
        append_cell(csv, row->expected);
        append_cell(csv, row->strategy);
        append_cell(csv, row->error);
        g_string_append_printf(csv, "%u,%g,%g,%g,%.0f\r\n", row->repeat, row->wall_s, row->cpu_s,
                               row->winner_cpu_s, row->memory_bytes);
    }
    return csv;
}
