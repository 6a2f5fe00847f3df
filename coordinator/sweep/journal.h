/* A sweep's results.jsonl: one JSON object a line, one line for each finished run. The fields are
 * described in docs/sweeps.md. */
#pragma once

#include "shared/system/json.h"

#define JOURNAL_ERROR g_quark_from_static_string("facet-journal-error")
#define JOURNAL_NAME "results.jsonl"
#define SETTINGS_NAME "settings.json"

enum { JOURNAL_VERSION = 1, JOURNAL_KEY_LENGTH = 32 };

/* How a verdict compares with the expected one. */
typedef enum {
    STATUS_RIGHT,
    STATUS_WRONG,
    STATUS_UNSCORED, /* TRUE or FALSE, with nothing to compare it with */
    STATUS_UNKNOWN,
    STATUS_ERROR,
    STATUS_COUNT,
} RowStatus;

extern const char *const row_status_names[STATUS_COUNT];

/* STATUS_COUNT if there is none of that name. */
RowStatus row_status_named(const char *name);

/* `expected` is NULL, "TRUE", "FALSE", or such as "FALSE(valid-deref)". A FALSE that names another
 * property than the expected one is STATUS_UNKNOWN, as in the competition. */
RowStatus row_status_of(const char *verdict, const char *expected);

/* Calls `visit` for each row of the journal in `folder`, in order; the row may lack its
 * `workers`. A torn or damaged line is passed over, with a warning. False,
 * with `error` set, if the file cannot be read or is of another version. */
typedef void (*RowVisitor)(json_t *row, void *context);
bool journal_read(const char *folder, RowVisitor visit, void *context, GError **error);

/* What the sweep in `folder` was begun with, or NULL if that cannot be read. */
json_t *journal_read_settings(const char *folder);

typedef struct Journal Journal;

/* Opens the journal for appending, making the folder if need be, and cuts off a torn last line.
 * NULL, with `error` set, if a sweep is writing to it, or one with other `settings` began it. */
Journal *journal_open(const char *folder, const json_t *settings, GError **error);
void journal_close(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_close)

/* Whether there was a row with this key when the journal was opened, and its status. */
bool journal_find(const Journal *journal, const char *key, RowStatus *status);

/* Waits until all rows are on the disk. A network file system may say only now that it is full. */
bool journal_sync(Journal *journal, GError **error);

/* Appends a row of the version, key, status and `fields`, but never a part of one. */
bool journal_append(Journal *journal, const char *key, RowStatus status, json_t *fields,
                    GError **error);
