/* What the models of POSIX and C11 threads share. */
#pragma once

#include "shared/frontend/library/model.h"

#include <pthread.h>

#define USES_KEYS (USES(pthread_key_create) || USES(tss_create))
#define USES_EXIT (USES(pthread_exit) || USES(thrd_exit) || USES(pthread_cancel))

/* Whether some mutex may be recursive or error-checking, and so must know its owner. */
#define USES_MUTEX_KINDS                                                                           \
    (USES(pthread_mutexattr_settype) || USES(PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP) ||            \
     USES(mtx_init))

typedef struct {
    int is_detached, is_joined;
    int is_cancelled, is_joining;
} Thread;

/* The calling thread. Only for programs that name pthread_self or pthread_cancel, or use kinds of
 * mutex. */
pthread_t __facet_self(void);

/* Like pthread_create, for a function that returns an int. */
void __facet_create_c11_thread(pthread_t *id, int (*function)(void *), void *argument);

/* Waits for the thread, and returns its result. */
void *__facet_join_thread(pthread_t id);

/* It lies in the buffer that pthread_cleanup_push declares. */
typedef struct Handler {
    void (*function)(void *);
    void *argument;
    struct Handler *earlier;
} Handler;

/* The front end puts the first in place of __pthread_register_cancel. */
void __facet_push_cleanup(Handler *handler, void (*function)(void *), void *argument);
void __facet_pop_cleanup(const Handler *handler);

/* Runs the handlers that pthread_cleanup_push has left, latest first. */
void __facet_run_cleanup_handlers(void);

/* A thread that is ending cannot be cancelled. */
void __facet_disable_cancel(void);

/* The model of pthread_exit. */
_Noreturn void __facet_exit_thread(void *result);

/* Calls the destructors of the calling thread's keys. */
void __facet_destroy_specific_values(void);

/* The models of a mutex, whatever the program defines under the POSIX names. */
void __facet_initialise_mutex(pthread_mutex_t *mutex, int kind);
int __facet_lock_mutex(pthread_mutex_t *mutex);
int __facet_unlock_mutex(pthread_mutex_t *mutex);

/* Whether a thread that would wait for itself gets an error instead. Either choice can hide an
 * infinite run that the other has. */
static inline bool self_wait_fails(void) {
    return !__facet_asked(PROPERTIES_LIVENESS) || __facet_input(0, 1);
}
