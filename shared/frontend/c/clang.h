/* Running clang. */
#pragma once

#include "shared/frontend/translate.h"

/* The unoptimised bitcode of one source file, followed by `appendix` unless that is NULL; or NULL,
 * with clang's own message in `error`. */
GMappedFile *clang_compile(const Task *task, const char *path, const char *appendix,
                           GStrv extra_flags, GError **error);
