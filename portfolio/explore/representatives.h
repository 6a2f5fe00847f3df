/* A few values that stand for all values of an input. */
#pragma once

#include "shared/program/program.h"

enum { MAX_REPRESENTATIVES = 16 };

typedef struct {
    uint32_t count; /* 0 if no few values will do */
    Number values[MAX_REPRESENTATIVES];
} Representatives;

/* By variable. An input has them if its range is small, or if it is only ever compared with a few
 * constants: then values that compare alike lead to the same state. Where blocks are tracked, it
 * also has them if guards keep it small. The caller frees the result. */
Representatives *find_representatives(const Program *program);
