/* Running clang. */
#pragma once

#include "shared/frontend/translate.h"

typedef enum {
    WARNING_OVERFLOW,
    WARNING_SILENT_OVERFLOW, /* only a reason to look: see Outline */
    WARNING_DROPPED_READ,    /* likewise */
    WARNING_UNSEQUENCED,
    WARNING_OPENMP
} WarningKind;

typedef struct {
    WarningKind kind;
    Position position;
} Warning;

/* The unoptimised bitcode of one source file, followed by `appendix` unless that is NULL; or NULL,
 * with clang's own message in `error`. It appends to `warnings`, and to `headers` the text of those
 * that are not the system's. It does not wait for clang to exit: `exiting` is 0 or that process,
 * before the call and after. */
GByteArray *clang_compile(const Task *task, const char *path, const char *appendix,
                          GStrv extra_flags, GArray *warnings, GString *headers, GPid *exiting,
                          GError **error);

/* The file's syntax tree in JSON, or as much of it as is worth reading; NULL on an error. */
GByteArray *clang_syntax_tree(const Task *task, const char *path);

/* Waits for that process, if any, and says whether it succeeded. */
bool clang_await(GPid *exiting);
