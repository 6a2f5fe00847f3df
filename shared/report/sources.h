/* The lines of the user's files, read when they are first asked for. */
#pragma once

#include "shared/program/program.h"

typedef GHashTable Sources;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, g_hash_table_unref)

Sources *sources_new(void);

/* The line as it stands in the file, without its end; "" if there is no such file or line. */
const char *sources_line(Sources *sources, Position position);

/* A copy of any text that is safe to show: valid UTF-8, with spaces for control characters. */
char *printable(const char *text);
