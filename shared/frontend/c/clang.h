/* Running clang. */
#pragma once

#include "shared/frontend/translate.h"

/* The unoptimised bitcode of one source file; or NULL, with clang's own message in `error`. */
GMappedFile *clang_compile(const Task *task, const char *path, GError **error);
