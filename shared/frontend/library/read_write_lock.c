/* Read-write locks. As in glibc, a waiting writer does not hold readers back. */
#include "shared/frontend/library/thread.h"

typedef struct {
    int has_writer;
    int readers;
} Lock;

static int acquire(Lock *lock, bool writes, bool waits) {
    __facet_begin();
    CHECK_ROOM((pthread_rwlock_t *)lock);
    if (__facet_asked(PROPERTY_NO_DEADLOCK | PROPERTIES_LIVENESS) &&
        ((pthread_rwlock_t *)lock)->__data.__flags != 0) {
        __facet_unsupported("a read-write lock that prefers writers");
    }
    bool is_free = !lock->has_writer;
    if (writes) {
        is_free &= lock->readers == 0;
    }
    if (waits) {
        __facet_await(is_free, "a read-write lock");
    }
    if (waits || is_free) {
        if (writes) {
            lock->has_writer = true;
        } else {
            __facet_assume(lock->readers < INT_MAX);
            lock->readers++;
        }
    }
    __facet_end();
    return waits || is_free ? 0 : EBUSY;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock) { return acquire((Lock *)lock, false, true); }
int pthread_rwlock_wrlock(pthread_rwlock_t *lock) { return acquire((Lock *)lock, true, true); }
int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) { return acquire((Lock *)lock, false, false); }
int pthread_rwlock_trywrlock(pthread_rwlock_t *lock) { return acquire((Lock *)lock, true, false); }

int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *deadline) {
    return acquire((Lock *)lock, false, false) == 0 ? 0 : timeout_error(deadline);
}

int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *deadline) {
    return acquire((Lock *)lock, true, false) == 0 ? 0 : timeout_error(deadline);
}

static void release(Lock *lock) {
    __facet_begin();
    if (lock->has_writer) {
        lock->has_writer = false;
    } else {
        __facet_defined_if(lock->readers > 0);
        lock->readers--;
    }
    __facet_end();
}

int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
    release((Lock *)lock);
    return 0;
}

int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *attributes) {
    CLAIM(lock);
    __facet_begin();
    ((Lock *)lock)->has_writer = false;
    ((Lock *)lock)->readers = 0;
    if (__facet_asked(PROPERTY_NO_DEADLOCK | PROPERTIES_LIVENESS)) {
        lock->__data.__flags = 0;
    }
    __facet_end();
    return 0;
}

int pthread_rwlock_destroy(pthread_rwlock_t *lock) {
    CLAIM(lock);
    return 0;
}
