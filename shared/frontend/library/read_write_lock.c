/* Read-write locks. As in glibc, a waiting writer does not hold readers back. */
#include "shared/frontend/library/thread.h"

typedef struct {
    int has_writer;
    int readers;
} Lock;

/* Taking a lock that the thread is writing under may deadlock or, as in glibc, fail. Where a
 * deadlock is no failure, it would hide what follows; so there the thread knows two such locks. */
#define KNOWS_OWN_LOCKS !__facet_asked(PROPERTY_NO_DEADLOCK)
static _Thread_local const Lock *first_written, *second_written;
static _Thread_local bool has_written_more;

static void remember(const Lock *lock) {
    if (first_written == NULL) {
        first_written = lock;
    } else if (second_written == NULL) {
        second_written = lock;
    } else {
        has_written_more = true;
    }
}

static void forget(const Lock *lock) {
    if (first_written == lock) {
        first_written = NULL;
    } else if (second_written == lock) {
        second_written = NULL;
    }
}

static int take(Lock *lock, bool writes, bool waits) {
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
            /* In an infinite run the count has no bound, and one would end a loop that leaks. */
            __facet_assume(__facet_asked(PROPERTIES_LIVENESS) | (lock->readers < INT_MAX));
            lock->readers++;
        }
    }
    __facet_end();
    return waits || is_free ? 0 : EBUSY;
}

static int acquire(Lock *lock, bool writes, bool waits) {
    if (KNOWS_OWN_LOCKS && waits) {
        if (lock != NULL && (lock == first_written || lock == second_written) &&
            self_wait_fails()) {
            return EDEADLK;
        }
        if (!__facet_asked(PROPERTIES_LIVENESS) && has_written_more) {
            __facet_unsupported("waiting for a lock after writing under three at once");
        }
    }
    int error = take(lock, writes, waits);
    if (KNOWS_OWN_LOCKS && writes && error == 0) {
        remember(lock);
    }
    return error;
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
    if (KNOWS_OWN_LOCKS) {
        forget((Lock *)lock);
    }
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
