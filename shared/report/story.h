/* A counterexample in the terms of the source: which thread passes which line, with what effect.
 * Explanations and witnesses are both written from this. All strings are interned. */
#pragma once

#include "shared/run/schedule.h"

typedef enum {
    EVENT_PASS,
    EVENT_ASSIGN,   /* `name` gets `value` */
    EVENT_CALL,     /* of the library function `name`; `value` is its first pointer, if any */
    EVENT_CREATE,   /* of thread `other` */
    EVENT_JOIN,     /* of thread `other` */
    EVENT_SPURIOUS, /* a wake-up or a failed compare-exchange that nothing caused */
    /* Where the run ends. `name` is the probe's message. */
    EVENT_FAIL,
    EVENT_READ,
    EVENT_WRITE,
    EVENT_BLOCKED, /* on `value` (or NULL), since a move of thread `other` (or NO_ID) */
} EventKind;

typedef struct {
    EventKind kind;
    uint32_t thread;
    uint32_t other;
    Position position;
    const char *name;
    const char *value;
    bool is_pointer; /* of `value` */
    bool is_atomic;  /* of a read or write */
} Event;

/* Threads are numbered in the order of their creation, from 0. */
typedef struct {
    const char *function;
    const char *title; /* such as "thread 2 (worker)" */
    LocationId location;
    uint32_t awaited; /* the thread that it stands ready to join, or NO_ID */
} StoryThread;

typedef struct {
    Property violated;
    GArray *events;      /* Event */
    GArray *threads;     /* StoryThread, as they are at the end */
    uint32_t loop_start; /* the first event that is repeated for ever, or NO_ID */
} Story;

static inline const Event *story_event(const Story *story, uint32_t index) {
    return &g_array_index(story->events, Event, index);
}
static inline StoryThread *story_thread(const Story *story, uint32_t number) {
    return &g_array_index(story->threads, StoryThread, number);
}
static inline bool event_is_final(const Event *event) { return event->kind >= EVENT_FAIL; }
static inline bool on_same_line(Position left, Position right) {
    return left.file == right.file && left.line == right.line;
}

/* The schedule must replay to a violation. */
Story *story_new(const Program *program, const Schedule *schedule);
void story_free(Story *story);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Story, story_free)

/* The join that a thread stands before, or NULL. */
const Step *story_next_join(const Program *program, const StoryThread *thread);
