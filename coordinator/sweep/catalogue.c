#include "coordinator/sweep/catalogue.h"

#include <sys/stat.h>

#include "coordinator/request.h"
#include "shared/frontend/text_file.h"
#include "shared/system/files.h"

typedef struct {
    const Options *options;
    GArray *items;
    GHashTable *seen; /* interned paths of files, and real paths of folders */
} Search;

/* The file's name without its folder and ending, interned. */
static const char *stem_of(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (dot != NULL && dot != name) {
        *dot = '\0';
    }
    return g_intern_string(name);
}

static const char *folder_name_of(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(folder);
    return g_intern_string(name);
}

static bool is_wanted(const Options *options, const ListedProperty *property) {
    for (unsigned i = 0; i < options->properties->len; i++) {
        if (g_ascii_strcasecmp(stem_of(options->properties->pdata[i]), property->name) == 0) {
            return true;
        }
    }
    return options->properties->len == 0 && listed_property_is_question(property);
}

static const char *expectation_of(const ListedProperty *property) {
    if (property->expected != EXPECTED_FALSE) {
        return property->expected == EXPECTED_TRUE ? "TRUE" : NULL;
    }
    g_autofree char *text = g_strconcat("FALSE(", property->subproperty, ")", NULL);
    return property->subproperty != NULL ? g_intern_string(text) : "FALSE";
}

static void add_item(Search *search, const CatalogueItem *item) {
    for (unsigned i = search->items->len; i-- > 0;) {
        const CatalogueItem *earlier = &g_array_index(search->items, CatalogueItem, i);
        if (earlier->path != item->path) {
            break;
        }
        if (earlier->property == item->property) {
            return;
        }
    }
    g_array_append_vals(search->items, item, 1);
}

static void add_definition(Search *search, CatalogueItem item) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Task) task = task_new();
    g_autoptr(GArray) listed = task_load_definition(task, item.path, &error);
    if (listed == NULL) {
        item.property = "";
        item.error = g_intern_string(error->message);
        add_item(search, &item);
        return;
    }
    for (unsigned i = 0; i < listed->len; i++) {
        const ListedProperty *property = &g_array_index(listed, ListedProperty, i);
        if (is_wanted(search->options, property)) {
            item.property = g_intern_string(property->name);
            item.question = g_intern_string(property->path);
            item.expected = expectation_of(property);
            add_item(search, &item);
        }
    }
}

static void add_program(Search *search, CatalogueItem item) {
    const GPtrArray *properties = search->options->properties;
    for (unsigned i = 0; i < MAX(properties->len, 1); i++) {
        item.question = properties->len > 0 ? g_intern_string(properties->pdata[i]) : NULL;
        item.property = properties->len > 0 ? stem_of(item.question) : "default";
        add_item(search, &item);
    }
}

/* `category` may be NULL. */
static void add_file(Search *search, const char *path, const char *category) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    CatalogueItem item = {g_intern_string(absolute),
                          .category = category != NULL ? category : folder_name_of(absolute)};
    if (!g_hash_table_add(search->seen, (char *)item.path)) {
        return;
    }
    if (is_task_definition(path)) {
        add_definition(search, item);
    } else {
        add_program(search, item);
    }
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(char **)left, *(char **)right);
}

/* A folder that links lead to twice is read once. */
static bool add_folder(Search *search, const char *path, GError **error) {
    g_autofree char *real = realpath(path, NULL);
    if (real != NULL && !g_hash_table_add(search->seen, (char *)g_intern_string(real))) {
        return true;
    }
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        if (name[0] != '.') {
            g_ptr_array_add(entries, g_build_filename(path, name, NULL));
        }
    }
    g_ptr_array_sort(entries, compare_paths);
    for (unsigned i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i];
        if (is_task_definition(entry)) {
            add_file(search, entry, NULL);
        } else if (g_file_test(entry, G_FILE_TEST_IS_DIR) && !add_folder(search, entry, error)) {
            return false;
        }
    }
    return folder != NULL;
}

static bool add_set(Search *search, const char *path, GError **error) {
    g_autofree char *text = text_file_read(path, error);
    char *rest = text;
    for (unsigned number = 1; rest != NULL; number++) {
        const char *line = g_strstrip(strsep(&rest, "\n"));
        if (*line == '\0' || *line == '#') {
            continue;
        }
        if (strlen(line) > MAX_PATTERN_BYTES) {
            g_set_error(error, INPUT_ERROR, 0, "%s:%u: a pattern is at most %d bytes long", path,
                        number, MAX_PATTERN_BYTES);
            return false;
        }
        g_auto(GStrv) matches = paths_matching(path, line);
        if (matches[0] == NULL) {
            (void)fprintf(stderr, "%s:%u: warning: nothing matches %s\n", path, number, line);
        }
        for (char **match = matches; *match != NULL; match++) {
            add_file(search, *match, stem_of(path));
        }
    }
    return text != NULL;
}

static bool add_operand(Search *search, const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return file_fail(path, "read", error);
    }
    if (S_ISDIR(status.st_mode)) {
        return add_folder(search, path, error);
    }
    if (path_has_suffix(path, ".set")) {
        return add_set(search, path, error);
    }
    add_file(search, path, NULL);
    return true;
}

GArray *catalogue_read(const Options *options, GError **error) {
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(CatalogueItem));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Search search = {options, items, seen};
    for (unsigned i = 0; i < options->operands->len; i++) {
        if (!add_operand(&search, options->operands->pdata[i], error)) {
            return NULL;
        }
    }
    if (items->len == 0) {
        g_set_error(error, INPUT_ERROR, 0, "%s: there is no task definition (.yml) with %s",
                    (char *)options->operands->pdata[0],
                    options->properties->len > 0 ? "such a property" : "a property");
        return NULL;
    }
    return g_steal_pointer(&items);
}

static void digest_file(GChecksum *checksum, const char *path) {
    g_autoptr(GMappedFile) file = path != NULL && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                      ? g_mapped_file_new(path, false, NULL)
                                      : NULL;
    if (file != NULL) {
        g_checksum_update(checksum, (const guchar *)g_mapped_file_get_contents(file),
                          (gssize)g_mapped_file_get_length(file));
    }
}

char *catalogue_item_digest(const CatalogueItem *item) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(Task) task = task_new();
    g_autoptr(GArray) listed G_GNUC_UNUSED =
        is_task_definition(item->path) ? task_load_definition(task, item->path, NULL) : NULL;
    digest_file(checksum, item->path);
    for (unsigned i = 0; i < task->files->len; i++) {
        digest_file(checksum, task->files->pdata[i]);
    }
    digest_file(checksum, item->question);
    return g_strdup(g_checksum_get_string(checksum));
}
