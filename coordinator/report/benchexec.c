#include <math.h>

#include "coordinator/report/formats.h"

static const char *const CATEGORIES[STATUS_COUNT] = {
    [STATUS_RIGHT] = "correct",   [STATUS_WRONG] = "wrong", [STATUS_UNSCORED] = "missing",
    [STATUS_UNKNOWN] = "unknown", [STATUS_ERROR] = "error",
};

/* BenchExec's words for how a run can end without an answer, by the start of our verdict. */
static const struct {
    const char *verdict, *status, *category;
} endings[] = {
    {"UNKNOWN(timeout", "TIMEOUT", "error"},
    {"UNKNOWN(out of memory", "OUT OF MEMORY", "error"},
    {"UNKNOWN", "unknown", "unknown"},
    {"ERROR", "ERROR", "error"},
};

/* Like g_string_append_printf, but the arguments are escaped. */
G_GNUC_PRINTF(2, 3) static void append_markup(GString *xml, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(xml, text);
}

static void append_column(GString *xml, const char *title, const char *value) {
    g_autofree char *escaped = g_markup_escape_text(value, -1);
    g_string_append_printf(xml, "    <column title=\"%s\" value=\"%s\"/>\n", title, escaped);
}

static void append_outcome(GString *xml, const Result *row) {
    g_autofree char *answer = g_ascii_strdown(row->verdict, -1);
    const char *status = answer;
    const char *category = CATEGORIES[row->status];
    for (size_t i = 0; i < G_N_ELEMENTS(endings) && status == answer; i++) {
        if (g_str_has_prefix(row->verdict, endings[i].verdict)) {
            status = endings[i].status;
            category = endings[i].category;
        }
    }
    append_column(xml, "status", status);
    g_string_append_printf(xml, "    <column title=\"category\" value=\"%s\" hidden=\"true\"/>\n",
                           category);
}

/* Without a `propertyFile`, table-generator takes the expected verdict from the task definition. */
static void append_run(GString *xml, const Result *row) {
    g_autofree char *expected = g_ascii_strdown(row->expected, -1);
    append_markup(xml, "  <run name=\"%s\" properties=\"%s\"", row->task, row->property);
    if (*expected != '\0') {
        append_markup(xml, " expectedVerdict=\"%s\"", expected);
    }
    g_string_append(xml, ">\n");
    append_outcome(xml, row);
    g_string_append_printf(xml,
                           "    <column title=\"cputime\" value=\"%.6fs\"/>\n"
                           "    <column title=\"walltime\" value=\"%.6fs\"/>\n"
                           "    <column title=\"memory\" value=\"%.0fB\"/>\n",
                           row->cpu_s, row->wall_s, row->memory_bytes);
    append_column(xml, "host", row->host);
    append_column(xml, "strategy", row->strategy);
    g_string_append(xml, "  </run>\n");
}

static GDateTime *start_of(const Results *results, unsigned setup) {
    double start = (double)g_get_real_time() / G_USEC_PER_SEC;
    for (unsigned i = 0; i < results->rows->len; i++) {
        const Result *row = results_row(results, i);
        start = row->setup == setup ? fmin(start, row->finished_at - row->wall_s) : start;
    }
    return g_date_time_new_from_unix_utc((gint64)fmax(start, 0));
}

/* The format requires a description of the machine, which a journal does not hold. */
static void append_head(GString *xml, const Results *results, unsigned index) {
    const Setup *setup = results_setup(results, index);
    g_autoptr(GDateTime) start = start_of(results, index);
    g_autofree char *date = g_date_time_format(start, "%F %T UTC");
    g_autofree char *time = g_date_time_format(start, "%FT%T+00:00");
    append_markup(xml,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<result benchmarkname=\"facet\" name=\"%s\" date=\"%s\" starttime=\"%s\" "
                  "tool=\"facet\" toolmodule=\"toolinfo.facet\" version=\"%s\" "
                  "generator=\"facet " FACET_VERSION "\">\n"
                  "  <columns/>\n"
                  "  <systeminfo><os name=\"\"/><cpu cores=\"\" model=\"\"/><ram size=\"\"/>"
                  "<environment/></systeminfo>\n",
                  setup->name, date, time, json_get_text(setup->settings, "facet", ""));
}

GString *format_benchexec(const Results *results, unsigned setup) {
    GString *xml = g_string_new(NULL);
    append_head(xml, results, setup);
    for (unsigned i = 0; i < results->rows->len; i++) {
        const Result *row = results_row(results, i);
        if (row->setup == setup && row->is_typical) {
            append_run(xml, row);
        }
    }
    return g_string_append(xml, "</result>\n");
}
