/* Attributes and settings that make no difference within one process. */
#include "shared/frontend/library/thread.h"

enum { SMALLEST_STACK = 16384 };

#define PLAIN_ATTRIBUTES(kind)                                                                     \
    int pthread_##kind##attr_init(pthread_##kind##attr_t *attributes) {                            \
        return accept(attributes);                                                                 \
    }                                                                                              \
    int pthread_##kind##attr_destroy(pthread_##kind##attr_t *attributes) {                         \
        return accept(attributes);                                                                 \
    }                                                                                              \
    int pthread_##kind##attr_setpshared(pthread_##kind##attr_t *attributes, int scope) {           \
        return accept_scope(attributes, scope);                                                    \
    }

static void change(const void *attributes) {
    __facet_claim(attributes);
    touch(attributes);
}

static int accept(const void *attributes) {
    change(attributes);
    return 0;
}

static int accept_scope(const void *attributes, int scope) {
    change(attributes);
    return scope == PTHREAD_PROCESS_PRIVATE || scope == PTHREAD_PROCESS_SHARED ? 0 : EINVAL;
}

PLAIN_ATTRIBUTES(cond)
PLAIN_ATTRIBUTES(rwlock)
PLAIN_ATTRIBUTES(barrier)

int pthread_mutexattr_destroy(pthread_mutexattr_t *attributes) { return accept(attributes); }
int pthread_attr_destroy(pthread_attr_t *attributes) { return accept(attributes); }

int pthread_mutexattr_setpshared(pthread_mutexattr_t *attributes, int scope) {
    return accept_scope(attributes, scope);
}

int pthread_condattr_setclock(pthread_condattr_t *attributes, clockid_t clock) {
    change(attributes);
    return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC ? 0 : EINVAL;
}

int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size) {

    change(attributes);
    return size < SMALLEST_STACK ? EINVAL : 0;
}

int pthread_attr_getstacksize(const pthread_attr_t *attributes, size_t *size) {
    touch(attributes);
    *size = (size_t)__facet_guess(SMALLEST_STACK, LONG_MAX);
    return 0;
}

int pthread_attr_setguardsize(pthread_attr_t *attributes, size_t size) {
    return accept(attributes);
}

int pthread_setconcurrency(int level) { return level < 0 ? EINVAL : 0; }

int pthread_attr_setscope(pthread_attr_t *attributes, int scope) {
    change(attributes);
    return scope == PTHREAD_SCOPE_SYSTEM ? 0 : ENOTSUP;
}

int pthread_setname_np(pthread_t id, const char *name) {
    enum { MAX_NAME_LENGTH = 15 };
    return length_of(name) > MAX_NAME_LENGTH ? ERANGE : 0;
}
