/* Work that a search has spent on an attempt, so that searches like it need not spend it again. */
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t account; /* who is concerned, and what was attempted; for the engine to define */
    uint32_t author;
    uint32_t serial; /* among the author's, since equal messages are merged on their way */
    int32_t work_ms; /* negative to take some back */
} Expense;
