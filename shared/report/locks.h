/* Who holds which lock at the end of a story, as its calls of the library tell. */
#pragma once

#include "shared/report/story.h"

typedef struct {
    uint32_t thread;
    const char *lock; /* interned; NULL if the pointer to it was simplified away */
    uint32_t line;    /* where it was taken */
    bool is_shared;   /* taken for reading */
} Holding;

/* Holdings, in the order in which the locks were taken. */
GArray *locks_held(const Story *story);

/* What the thread of an EVENT_BLOCKED waits on, or NULL if that is not known. */
const char *locks_awaited(const Story *story, const Event *blocked);
