/* Running clang. */
#pragma once

#include "shared/frontend/translate.h"

/* The unoptimised bitcode of one source file, followed by `appendix` unless that is NULL; or NULL,
 * with clang's own message in `error`. It does not wait for clang to exit: `exiting` is 0 or that
 * process, before the call and after. */
GByteArray *clang_compile(const Task *task, const char *path, const char *appendix,
                          GStrv extra_flags, GPid *exiting, GError **error);

/* Waits for that process, if any, and says whether it succeeded. */
bool clang_await(GPid *exiting);
