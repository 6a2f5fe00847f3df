/* What the models of POSIX and C11 threads share. */
#pragma once

#include "shared/frontend/library/model.h"

#include <pthread.h>

#define USES_KEYS (USES(pthread_key_create) || USES(tss_create))

/* Whether some mutex may be recursive or error-checking, and so must know its owner. */
#define USES_MUTEX_KINDS                                                                           \
    (USES(pthread_mutexattr_settype) || USES(PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP) ||            \
     USES(mtx_init))

/* The calling thread. Only for programs that name pthread_self or use kinds of mutex. */
pthread_t __facet_self(void);

/* Like pthread_create, for a function that returns an int. */
void __facet_create_c11_thread(pthread_t *id, int (*function)(void *), void *argument);

/* Waits for the thread, and returns its result. */
void *__facet_join_thread(pthread_t id);

/* Calls the destructors of the calling thread's keys. */
void __facet_destroy_specific_values(void);

/* The models of a mutex, whatever the program defines under the POSIX names. */
void __facet_initialise_mutex(pthread_mutex_t *mutex, int kind);
int __facet_lock_mutex(pthread_mutex_t *mutex);
int __facet_unlock_mutex(pthread_mutex_t *mutex);
