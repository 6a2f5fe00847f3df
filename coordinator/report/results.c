#include "coordinator/report/results.h"

#include "shared/system/files.h"

typedef struct {
    Results *results;
    GHashTable *keys; /* "SETUP KEY" of each row so far */
    unsigned duplicates;
    /* Of the folder that is being read: */
    const char *folder;
    char *way;          /* to it from the first folder, with a slash at the end */
    json_t *settings;   /* NULL if it has none */
    GHashTable *setups; /* from a configuration's name to its setup + 1 */
} Reader;

/* Neither terminals nor XML can take these. */
static bool is_unprintable(gunichar letter) {
    return letter < ' ' || (letter >= 0x7f && letter < 0xa0) || letter == 0xfffe ||
           letter == 0xffff;
}

static bool is_plain_ascii(const char *text) {
    while (g_ascii_isprint(*text)) {
        text++;
    }
    return *text == '\0';
}

static const char *keep_text(Results *results, const char *text) {
    if (text == NULL || is_plain_ascii(text)) {
        return g_string_chunk_insert_const(results->texts, text != NULL ? text : "");
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) shown = g_string_new(NULL);
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (is_unprintable(letter)) {
            g_string_append_printf(shown, "\\u%04x", letter);
        } else {
            g_string_append_unichar(shown, letter);
        }
    }
    return g_string_chunk_insert_const(results->texts, shown->str);
}

static json_t *settings_named(const Reader *reader, const char *name) {
    const json_t *all = json_object_get(reader->settings, "configurations");
    for (size_t i = 0; i < json_array_size(all); i++) {
        if (g_strcmp0(json_get_string(json_array_get(all, i), "name"), name) == 0) {
            json_t *settings = json_copy(json_array_get(all, i));
            json_object_set(settings, "facet", json_object_get(reader->settings, "facet"));
            return settings;
        }
    }
    return json_pack("{ss}", "name", name);
}

/* A limit on CPU time is one on all workers together, so a fair study lets it grow with them. */
static json_t *without_size(json_t *settings) {
    json_t *rest = json_copy(settings);
    json_object_del(rest, "name");
    json_object_del(rest, "group_size");
    g_auto(GStrv) options = json_to_list(json_object_get(settings, "options"));
    json_t *kept = json_array();
    for (char **option = options; *option != NULL; option++) {
        if (!g_str_has_prefix(*option, "--cpu-limit=")) {
            json_array_append_new(kept, json_text(*option));
        }
    }
    json_object_set_new(rest, "options", kept);
    return rest;
}

static unsigned family_of(const Results *results, json_t *settings) {
    g_autoptr(json_t) own = without_size(settings);
    for (unsigned i = 0; i < results->setups->len; i++) {
        g_autoptr(json_t) other = without_size(results_setup(results, i)->settings);
        if (json_equal(own, other)) {
            return i;
        }
    }
    return results->setups->len;
}

static unsigned find_or_add_setup(const Reader *reader, const char *name) {
    Results *results = reader->results;
    g_autoptr(json_t) settings = settings_named(reader, name);
    const char *shown = keep_text(results, name);
    for (unsigned i = 0; i < results->setups->len; i++) {
        if (json_equal(results_setup(results, i)->settings, settings)) {
            return i;
        }
        if (results_setup(results, i)->name == shown) {
            g_autofree char *longer = g_strdup_printf("%s (%s)", shown, reader->folder);
            shown = keep_text(results, longer);
        }
    }
    Setup setup = {shown, json_incref(settings), (unsigned)json_get_integer(settings, "group_size"),
                   family_of(results, settings)};
    g_array_append_val(results->setups, setup);
    return results->setups->len - 1;
}

static unsigned setup_of(const Reader *reader, const char *name) {
    name = name != NULL ? name : "default";
    if (!g_hash_table_contains(reader->setups, name)) {
        g_hash_table_insert(reader->setups, g_strdup(name),
                            GUINT_TO_POINTER(find_or_add_setup(reader, name) + 1));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(reader->setups, name)) - 1;
}

static const char *link_of(const Reader *reader, const json_t *row) {
    const char *file = json_get_string(row, "counterexample");
    g_autofree char *path = file == NULL ? NULL : g_strconcat(reader->way, file, NULL);
    g_autofree char *link = path == NULL ? NULL : g_uri_escape_string(path, "/", false);
    return keep_text(reader->results, link);
}

static const char *text_of(const Reader *reader, const json_t *object, const char *key) {
    return keep_text(reader->results, json_get_string(object, key));
}

static double figure_of(const json_t *object, const char *key) {
    double figure = json_get_number(object, key);
    return CLAMP(figure, 0, 9e12); /* so that its millionths fit 64 bits */
}

static void take_row(json_t *row, void *context) {
    Reader *reader = context;
    unsigned setup = setup_of(reader, json_get_string(row, "configuration"));
    if (!g_hash_table_add(reader->keys,
                          g_strdup_printf("%u %s", setup, json_get_string(row, "key")))) {
        reader->duplicates++;
        return;
    }
    const json_t *winner = json_object_get(row, "winner");
    Result result = {
        .setup = setup,
        .repeat = (unsigned)json_get_integer(row, "repeat"),
        .status = row_status_named(json_get_string(row, "status")),
        .task = text_of(reader, row, "task"),
        .property = text_of(reader, row, "property"),
        .category = text_of(reader, row, "category"),
        .verdict = text_of(reader, row, "verdict"),
        .expected = text_of(reader, row, "expected"),
        .error = text_of(reader, row, "error"),
        .strategy = text_of(reader, winner, "strategy"),
        .host = text_of(reader, row, "host"),
        .counterexample = link_of(reader, row),
        .wall_s = figure_of(row, "wall_s"),
        .cpu_s = figure_of(row, "cpu_s"),
        .winner_cpu_s = figure_of(winner, "cpu_s"),
        .memory_bytes = figure_of(row, "peak_memory_bytes"),
        .finished_at = figure_of(row, "finished_at"),
    };
    g_array_append_val(reader->results->rows, result);
}

/* A relative path, so that links still work when the folders are copied together. */
static char *way_between(const char *from, const char *to, GError **error) {
    g_autofree char *start = realpath(from, NULL);
    g_autofree char *end = realpath(to, NULL);
    if (start == NULL || end == NULL) {
        file_fail(to, "read", error);
        return NULL;
    }
    g_auto(GStrv) ups = g_strsplit(start, "/", -1);
    g_auto(GStrv) downs = g_strsplit(end, "/", -1);
    unsigned common = 0;
    while (ups[common] != NULL && g_strcmp0(ups[common], downs[common]) == 0) {
        common++;
    }
    GString *way = g_string_new("./");
    for (unsigned i = common; ups[i] != NULL; i++) {
        g_string_append(way, "../");
    }
    for (unsigned i = common; downs[i] != NULL; i++) {
        g_string_append_printf(way, "%s/", downs[i]);
    }
    return g_string_free(way, false);
}

static bool read_folder(Results *results, GHashTable *keys, const char *first, const char *folder,
                        GError **error) {
    g_autofree char *way = way_between(first, folder, error);
    g_autoptr(json_t) settings = journal_read_settings(folder);
    g_autoptr(GHashTable) setups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {results, keys, 0, folder, way, settings, setups};
    /* Setups keep the order in which they were written, whichever run ended first. */
    const json_t *configurations = json_object_get(settings, "configurations");
    for (size_t i = 0; i < json_array_size(configurations); i++) {
        setup_of(&reader, json_get_string(json_array_get(configurations, i), "name"));
    }
    if (way == NULL || !journal_read(folder, take_row, &reader, error)) {
        return false;
    }
    if (reader.duplicates > 0) {
        (void)fprintf(stderr, "%s: warning: %u runs were read before, and are passed over\n",
                      folder, reader.duplicates);
    }
    return true;
}

static int compare_tasks(const Result *one, const Result *other) {
    if (one->setup != other->setup) {
        return one->setup < other->setup ? -1 : 1;
    }
    return one->task != other->task ? strcmp(one->task, other->task)
                                    : strcmp(one->property, other->property);
}

/* Within a task: decided runs, then undecided ones, then wrong ones; each kind by time. */
static int compare_runs(const void *first, const void *second) {
    static const int RANKS[STATUS_COUNT] = {
        [STATUS_UNKNOWN] = 1, [STATUS_ERROR] = 1, [STATUS_WRONG] = 2};
    const Result *one = first;
    const Result *other = second;
    int order = compare_tasks(one, other);
    order = order != 0 ? order : RANKS[one->status] - RANKS[other->status];
    return order != 0 ? order : (one->wall_s > other->wall_s) - (one->wall_s < other->wall_s);
}

static void mark_typical_runs(GArray *sorted) {
    Result *rows = (Result *)sorted->data;
    for (unsigned first = 0, end = 0; first < sorted->len; first = end) {
        while (end < sorted->len && compare_tasks(&rows[first], &rows[end]) == 0) {
            end++;
        }
        rows[rows[end - 1].status == STATUS_WRONG ? end - 1 : (first + end) / 2].is_typical = true;
    }
}

static void setup_clear(void *setup) { json_decref(((Setup *)setup)->settings); }

Results *results_read(char *const *folders, GError **error) {
    g_autoptr(Results) results = g_new(Results, 1);
    *results = (Results){g_array_new(false, false, sizeof(Setup)),
                         g_array_new(false, false, sizeof(Result)), g_string_chunk_new(1 << 16)};
    g_array_set_clear_func(results->setups, setup_clear);
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char *const *folder = folders; *folder != NULL; folder++) {
        if (!read_folder(results, keys, folders[0], *folder, error)) {
            return NULL;
        }
    }
    g_array_sort(results->rows, compare_runs);
    mark_typical_runs(results->rows);
    return g_steal_pointer(&results);
}

void results_free(Results *results) {
    g_array_unref(results->setups);
    g_array_unref(results->rows);
    g_string_chunk_free(results->texts);
    g_free(results);
}
