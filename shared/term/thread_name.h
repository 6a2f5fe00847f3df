/* Names for threads that do not depend on the schedule, the engine or the process.
 *
 * A thread is known by its path of creation: its parent, the step that created it, and how often
 * the parent had taken that step before. A ThreadName is this process's handle for such a path.
 * Handles are small, dense and never freed; messages and certificates carry the path. */
#pragma once

#include <stdint.h>

typedef uint32_t ThreadName;

enum {
    THREAD_NONE = 0, /* owns the shared variables, and all variables in a program's own steps */
    THREAD_MAIN = 1,
};

typedef struct {
    ThreadName parent;
    uint32_t step;
    uint32_t occurrence; /* from 0 */
} ThreadOrigin;

/* The name of the thread with this origin; the same origin gives the same name. */
ThreadName thread_name(ThreadOrigin origin);

/* The origin of any thread but THREAD_NONE and THREAD_MAIN. */
ThreadOrigin thread_origin(ThreadName name);

/* One more than the greatest name so far. */
uint32_t thread_name_count(void);
