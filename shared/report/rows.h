/* A story's events, grouped into the lines of a listing. */
#pragma once

#include "shared/report/story.h"

/* The events from `first` up to `end`: one thread's single pass over one line. */
typedef struct {
    uint32_t first, end;
    bool is_resumed; /* the pass began in an earlier row, before other threads had their turn */
} Row;

GArray *story_rows(const Story *story);
