#include "shared/report/rows.h"

enum { MAX_EVENTS_IN_PASS = 16 };

/* What a thread has done on its present line. */
typedef struct {
    const Event *events[MAX_EVENTS_IN_PASS];
    unsigned count;
} Pass;

/* An effect that the pass has already had belongs to the next round of a loop. */
static bool continues(const Pass *pass, const Event *event) {
    if (pass->count == 0 || pass->count == MAX_EVENTS_IN_PASS ||
        !on_same_line(pass->events[0]->position, event->position)) {
        return false;
    }
    for (unsigned i = 0; i < pass->count && event->kind != EVENT_PASS; i++) {
        const Event *seen = pass->events[i];
        if (seen->kind == event->kind && seen->position.column == event->position.column &&
            (seen->name == event->name || event->name == NULL ||
             strchr(event->name, '[') != NULL)) {
            return false;
        }
    }
    return true;
}

GArray *story_rows(const Story *story) {
    GArray *rows = g_array_new(false, false, sizeof(Row));
    g_autofree Pass *passes = g_new0(Pass, story->threads->len);
    for (uint32_t i = 0; i < story->events->len; i++) {
        const Event *event = story_event(story, i);
        Pass *pass = &passes[event->thread];
        bool is_same_pass = i != story->loop_start && continues(pass, event);
        if (is_same_pass && story_event(story, i - 1)->thread == event->thread) {
            g_array_index(rows, Row, rows->len - 1).end++;
        } else {
            g_array_append_val(rows, ((Row){i, i + 1, is_same_pass}));
        }
        pass->count = is_same_pass ? pass->count : 0;
        if (pass->count == 0 || event->kind != EVENT_PASS) {
            pass->events[pass->count++] = event;
        }
    }
    return rows;
}
