#include "coordinator/sweep/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "shared/system/files.h"
#include "shared/system/process.h"

/* A row outlives our death at once, and the machine's with the next sync. */
static const double SYNC_PERIOD_S = 2;

const char *const row_status_names[STATUS_COUNT] = {"right", "wrong", "unscored", "unknown",
                                                    "error"};

struct Journal {
    char *path;
    int file;
    off_t size;           /* up to the end of the last whole line */
    GHashTable *statuses; /* from key to status + 1 */
    double synced_s;
};

RowStatus row_status_of(const char *verdict, const char *expected) {
    bool is_true = g_str_equal(verdict, "TRUE");
    if (!is_true && !g_str_has_prefix(verdict, "FALSE")) {
        return g_str_has_prefix(verdict, "UNKNOWN") ? STATUS_UNKNOWN : STATUS_ERROR;
    }
    if (expected == NULL) {
        return STATUS_UNSCORED;
    }
    if (is_true != g_str_equal(expected, "TRUE")) {
        return STATUS_WRONG;
    }
    return g_str_has_prefix(verdict, expected) ? STATUS_RIGHT : STATUS_UNKNOWN;
}

RowStatus row_status_named(const char *name) {
    RowStatus status = 0;
    while (status < STATUS_COUNT && g_strcmp0(name, row_status_names[status]) != 0) {
        status++;
    }
    return status;
}

typedef struct {
    const char *path;
    /* NULL, or a way to deal with a line without parsing it, which says whether it did. */
    bool (*skim)(const char *line, size_t length, void *context);
    RowVisitor visit;
    void *context;
    bool needs_line_ends; /* it stops before a last line that has none */
    off_t whole_bytes;
} Scan;

/* The list of workers ends a row, can be most of it, and is of use to no reader. Its key cannot be
 * part of a string, where quotes are escaped. Returns the new length. */
static size_t cut_workers(char *line, size_t length) {
    char *workers = g_str_has_suffix(line, "]}\n") ? strstr(line, ",\"workers\":[") : NULL;
    if (workers == NULL) {
        return length;
    }
    *workers = '}';
    return (size_t)(workers + 1 - line);
}

static bool parse_line(const Scan *scan, char *line, size_t length, size_t number, GError **error) {
    g_autoptr(json_t) row = json_loadb(line, cut_workers(line, length), 0, NULL);
    json_int_t version = json_get_integer(row, "journal");
    if (version != 0 && version != JOURNAL_VERSION) {
        g_set_error(error, JOURNAL_ERROR, 0,
                    "%s:%zu: this facet reads only version %d of the journal", scan->path, number,
                    JOURNAL_VERSION);
        return false;
    }
    if (version != 0 && json_get_string(row, "key") != NULL &&
        row_status_named(json_get_string(row, "status")) != STATUS_COUNT) {
        scan->visit(row, scan->context);
    } else {
        (void)fprintf(stderr, "%s:%zu: warning: this is no row, and is passed over\n", scan->path,
                      number);
    }
    return true;
}

static bool scan_lines(Scan *scan, GError **error) {
    FILE *file = fopen(scan->path, "re");
    if (file == NULL) {
        return file_fail(scan->path, "read", error);
    }
    g_autofree char *line = NULL;
    size_t capacity = 0;
    bool is_good = true;
    for (size_t number = 1; is_good; number++) {
        ssize_t length = getline(&line, &capacity, file);
        if (length <= 0 || (line[length - 1] != '\n' && scan->needs_line_ends)) {
            is_good = feof(file) || file_fail(scan->path, "read", error);
            break;
        }
        scan->whole_bytes += length;
        is_good = (scan->skim != NULL && scan->skim(line, (size_t)length, scan->context)) ||
                  parse_line(scan, line, (size_t)length, number, error);
    }
    (void)fclose(file);
    return is_good;
}

bool journal_read(const char *folder, RowVisitor visit, void *context, GError **error) {
    g_autofree char *path = g_build_filename(folder, JOURNAL_NAME, NULL);
    return scan_lines(&(Scan){.path = path, .visit = visit, .context = context}, error);
}

json_t *journal_read_settings(const char *folder) {
    g_autofree char *path = g_build_filename(folder, SETTINGS_NAME, NULL);
    return json_load_file(path, 0, NULL);
}

static void remember(Journal *journal, const char *key, RowStatus status) {
    g_hash_table_insert(journal->statuses, g_strdup(key), GUINT_TO_POINTER(status + 1));
}

static void remember_row(json_t *row, void *journal) {
    remember(journal, json_get_string(row, "key"),
             row_status_named(json_get_string(row, "status")));
}

/* Our own rows begin with all that resuming needs, and end with their list of workers. */
static bool remember_own_line(const char *line, size_t length, void *journal) {
    char key[JOURNAL_KEY_LENGTH + 1];
    char name[16];
    G_STATIC_ASSERT(JOURNAL_VERSION == 1 && JOURNAL_KEY_LENGTH == 32);
    if (strlen(line) != length || !g_str_has_suffix(line, "]}\n") ||
        sscanf(line, "{\"journal\":1,\"key\":\"%32[0-9a-f]\",\"status\":\"%15[a-z]", key, name) !=
            2 ||
        row_status_named(name) == STATUS_COUNT) {
        return false;
    }
    remember(journal, key, row_status_named(name));
    return true;
}

/* A journal without rows may take new settings: the first try may have had a slip in them. */
static bool agree_on_settings(const Journal *journal, const char *folder, const json_t *settings,
                              GError **error) {
    g_autofree char *path = g_build_filename(folder, SETTINGS_NAME, NULL);
    if (journal->size == 0) {
        return file_write_json(path, settings, error);
    }
    g_autoptr(json_t) earlier = journal_read_settings(folder);
    if (!json_equal(earlier, settings)) {
        g_set_error(
            error, JOURNAL_ERROR, 0,
            "%s holds results for other options or another version (see %s); choose another --out",
            folder, path);
        return false;
    }
    return true;
}

/* The lock ends with the process. Some cluster file systems have no locks; we go on without. */
static bool open_alone(Journal *journal, const char *folder, GError **error) {
    if (!folder_make(folder, error)) {
        return false;
    }
    journal->file = open(journal->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (journal->file < 0) {
        return file_fail(journal->path, "write", error);
    }
    if (flock(journal->file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        g_set_error(error, JOURNAL_ERROR, 0, "%s: another sweep is writing here", folder);
        return false;
    }
    return true;
}

static bool cut_torn_line(const Journal *journal) {
    return ftruncate(journal->file, journal->size) == 0;
}

Journal *journal_open(const char *folder, const json_t *settings, GError **error) {
    g_autoptr(Journal) journal = g_new(Journal, 1);
    *journal = (Journal){g_build_filename(folder, JOURNAL_NAME, NULL), -1, 0,
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), clock_s()};
    Scan scan = {journal->path, remember_own_line, remember_row, journal, true, 0};
    if (!open_alone(journal, folder, error) || !scan_lines(&scan, error)) {
        return NULL;
    }
    journal->size = scan.whole_bytes;
    bool is_ready = agree_on_settings(journal, folder, settings, error) &&
                    (cut_torn_line(journal) || file_fail(journal->path, "write", error));
    return is_ready ? g_steal_pointer(&journal) : NULL;
}

void journal_close(Journal *journal) {
    if (journal->file >= 0) {
        close(journal->file);
    }
    g_hash_table_unref(journal->statuses);
    g_free(journal->path);
    g_free(journal);
}

bool journal_find(const Journal *journal, const char *key, RowStatus *status) {
    unsigned found = GPOINTER_TO_UINT(g_hash_table_lookup(journal->statuses, key));
    *status = found != 0 ? (RowStatus)(found - 1) : STATUS_COUNT;
    return found != 0;
}

static bool write_all(int file, const char *text) {
    for (size_t left = strlen(text); left > 0;) {
        ssize_t count = write(file, text, left);
        if (count < 0) {
            return false;
        }
        text += count;
        left -= (size_t)count;
    }
    return true;
}

bool journal_sync(Journal *journal, GError **error) {
    journal->synced_s = clock_s();
    return fdatasync(journal->file) == 0 || file_fail(journal->path, "write", error);
}

bool journal_append(Journal *journal, const char *key, RowStatus status, json_t *fields,
                    GError **error) {
    g_autoptr(json_t) row = json_pack("{si ss ss}", "journal", JOURNAL_VERSION, "key", key,
                                      "status", row_status_names[status]);
    json_object_update(row, fields);
    g_autofree char *text = json_dumps(row, JSON_COMPACT | JSON_REAL_PRECISION(6));
    g_assert(text != NULL);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    if (!write_all(journal->file, line)) {
        file_fail(journal->path, "write", error);
        cut_torn_line(journal); /* if this fails too, the next start does it */
        return false;
    }
    journal->size += (off_t)strlen(line);
    return clock_s() - journal->synced_s < SYNC_PERIOD_S || journal_sync(journal, error);
}
