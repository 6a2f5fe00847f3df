/* The page is the files in page/, Chart.js, and the results as JSON; page/data.js reads those. */
#include <math.h>

#include "coordinator/report/formats.h"
#include "shared/system/embed.h"

EMBED(facet_page_html, FACET_PAGE_FOLDER "/page.html");
EMBED(facet_page_css, FACET_PAGE_FOLDER "/page.css");
EMBED(facet_page_chart_js, FACET_CHART_JS);
EMBED(facet_page_data_js, FACET_PAGE_FOLDER "/data.js");
EMBED(facet_page_tables_js, FACET_PAGE_FOLDER "/tables.js");
EMBED(facet_page_plots_js, FACET_PAGE_FOLDER "/plots.js");
EMBED(facet_page_main_js, FACET_PAGE_FOLDER "/main.js");

/* Each text is stored once, and rows hold its number. */
typedef struct {
    json_t *list;
    GHashTable *numbers; /* from a text's address to its place in the list + 1 */
} Texts;

static unsigned number_of(const Texts *texts, const char *text) {
    unsigned found = GPOINTER_TO_UINT(g_hash_table_lookup(texts->numbers, text));
    if (found == 0) {
        json_array_append_new(texts->list, json_string(text));
        found = (unsigned)json_array_size(texts->list);
        g_hash_table_insert(texts->numbers, (char *)text, GUINT_TO_POINTER(found));
    }
    return found - 1;
}

/* Only whole numbers, in the order in which data.js takes them. */
static void append_row(GString *page, const Texts *texts, const Result *row) {
    const char *words[] = {row->task,     row->property,       row->category,
                           row->verdict,  row->expected,       row->error,
                           row->strategy, row->counterexample, row_status_names[row->status]};
    g_string_append_c(page, '[');
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        g_string_append_printf(page, "%u,", number_of(texts, words[i]));
    }
    g_string_append_printf(page, "%u,%u,%d,%lld,%lld,%lld,%lld]", row->setup, row->repeat,
                           row->is_typical, llround(row->wall_s * 1e6), llround(row->cpu_s * 1e6),
                           llround(row->winner_cpu_s * 1e6), llround(row->memory_bytes));
}

/* Without a "<", no text can end the element or begin a comment. */
static void append_json(GString *page, const char *id, const json_t *json) {
    g_autofree char *text = json_dumps(json, JSON_COMPACT);
    g_auto(GStrv) pieces = g_strsplit(text, "<", -1);
    g_autofree char *safe = g_strjoinv("\\u003c", pieces);
    g_string_append_printf(page, "<script type=\"application/json\" id=\"%s\">%s</script>\n", id,
                           safe);
}

static void append_rows(GString *page, const Results *results) {
    g_autoptr(json_t) list = json_array();
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_string_append(page, "<script type=\"application/json\" id=\"rows-json\">[");
    for (unsigned i = 0; i < results->rows->len; i++) {
        g_string_append(page, i > 0 ? ",\n" : "");
        append_row(page, &(Texts){list, numbers}, results_row(results, i));
    }
    g_string_append(page, "]</script>\n");
    append_json(page, "texts-json", list);
}

static json_t *describe_setups(const Results *results) {
    json_t *setups = json_array();
    for (unsigned i = 0; i < results->setups->len; i++) {
        const Setup *setup = results_setup(results, i);
        json_array_append_new(setups, json_pack("{ss sI sI}", "name", setup->name, "workers",
                                                (json_int_t)setup->workers, "family",
                                                (json_int_t)setup->family));
    }
    return setups;
}

GString *format_page(const Results *results, json_t *scores) {
    const char *scripts[] = {facet_page_chart_js, facet_page_data_js, facet_page_tables_js,
                             facet_page_plots_js, facet_page_main_js};
    g_autoptr(json_t) setups = describe_setups(results);
    GString *page = g_string_new(facet_page_html);
    g_string_replace(page, "/* page.css */", facet_page_css, 1);
    append_json(page, "setups-json", setups);
    append_json(page, "scores-json", scores);
    append_rows(page, results);
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        g_string_append_printf(page, "<script>\n%s\n</script>\n", scripts[i]);
    }
    return page;
}
