/* Mutexes and spin locks.
 *
 * A normal mutex is one cell, taken by one guarded step. As in glibc, any thread may unlock it. */
#include "shared/frontend/library/thread.h"

/* `kind` lies where every version of glibc has it, since static initialisers put it there. */
typedef struct {
    int is_locked;
    int depth; /* how often its owner has locked it again */
    pthread_t owner;
    int kind;
} Mutex;

_Static_assert(offsetof(Mutex, kind) == offsetof(pthread_mutex_t, __data.__kind),
               "the kind must be where glibc's initialisers put it");

typedef struct {
    int kind;
} Attributes;

static bool has_owner(const Mutex *mutex) {
    return (mutex->kind == PTHREAD_MUTEX_RECURSIVE) | (mutex->kind == PTHREAD_MUTEX_ERRORCHECK);
}

static bool is_mine(const Mutex *mutex) {
    return (mutex->is_locked != 0) & (mutex->owner == __facet_self());
}

static void take(Mutex *mutex) {
    mutex->is_locked = true;
    if (USES_MUTEX_KINDS && has_owner(mutex)) {
        mutex->owner = __facet_self();
    }
}

static int lock(Mutex *mutex, bool waits) {
    int error = 0;
    __facet_begin();
    CHECK_ROOM((pthread_mutex_t *)mutex);
    if (USES_MUTEX_KINDS && has_owner(mutex) && is_mine(mutex)) {
        if (mutex->kind == PTHREAD_MUTEX_RECURSIVE) {
            mutex->depth++;
        } else {
            error = EDEADLK;
        }
    } else if (waits) {
        __facet_await(!mutex->is_locked, "a mutex");
        take(mutex);
    } else if (mutex->is_locked) {
        error = EBUSY;
    } else {
        take(mutex);
    }
    __facet_end();
    return error;
}

static int unlock(Mutex *mutex) {
    int error = 0;
    __facet_begin();
    if (!USES_MUTEX_KINDS || !has_owner(mutex)) {
        mutex->is_locked = false;
    } else if (!is_mine(mutex)) {
        error = EPERM;
    } else if (mutex->depth > 0) {
        mutex->depth--;
    } else {
        mutex->is_locked = false;
        mutex->owner = 0;
    }
    __facet_end();
    return error;
}

int __facet_lock_mutex(pthread_mutex_t *mutex) { return lock((Mutex *)mutex, true); }
int __facet_unlock_mutex(pthread_mutex_t *mutex) { return unlock((Mutex *)mutex); }
int pthread_mutex_lock(pthread_mutex_t *mutex) { return lock((Mutex *)mutex, true); }
int pthread_mutex_unlock(pthread_mutex_t *mutex) { return unlock((Mutex *)mutex); }

int pthread_mutex_trylock(pthread_mutex_t *mutex) {
    return lock((Mutex *)mutex, false) == 0 ? 0 : EBUSY;
}

int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline) {
    int error = lock((Mutex *)mutex, false);
    return error == EBUSY ? timeout_error(deadline) : error;
}

static void initialise(Mutex *mutex, int kind) {
    CLAIM((pthread_mutex_t *)mutex);
    __facet_begin();
    mutex->is_locked = false;
    if (USES_MUTEX_KINDS) {
        mutex->depth = 0;
        mutex->owner = 0;
        mutex->kind = kind;
    }
    __facet_end();
}

void __facet_initialise_mutex(pthread_mutex_t *mutex, int kind) {
    initialise((Mutex *)mutex, kind);
}

int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
    initialise((Mutex *)mutex,
               attributes == NULL ? PTHREAD_MUTEX_NORMAL : ((const Attributes *)attributes)->kind);
    return 0;
}

int pthread_mutex_destroy(pthread_mutex_t *mutex) {
    __facet_claim(mutex);
    __facet_begin();
    bool is_busy = ((Mutex *)mutex)->is_locked;
    __facet_end();
    return is_busy * EBUSY;
}

int pthread_mutexattr_init(pthread_mutexattr_t *attributes) {
    CHECK_ROOM(attributes);
    ((Attributes *)attributes)->kind = PTHREAD_MUTEX_NORMAL;
    return 0;
}

int pthread_mutexattr_settype(pthread_mutexattr_t *attributes, int kind) {
    if (kind < PTHREAD_MUTEX_NORMAL || kind > PTHREAD_MUTEX_ADAPTIVE_NP) {
        return EINVAL;
    }
    ((Attributes *)attributes)->kind = kind;
    return 0;
}

int pthread_mutexattr_gettype(const pthread_mutexattr_t *attributes, int *kind) {
    *kind = ((const Attributes *)attributes)->kind;
    return 0;
}

int pthread_spin_lock(pthread_spinlock_t *is_locked) {
    if (__facet_asked(PROPERTIES_LIVENESS)) { /* spinning is running, where waiting is not */
        while (pthread_spin_trylock(is_locked) != 0) {
        }
        return 0;
    }
    __facet_begin();
    __facet_await(!*is_locked, "a spin lock");
    *is_locked = true;
    __facet_end();
    return 0;
}

int pthread_spin_trylock(pthread_spinlock_t *is_locked) {
    __facet_begin();
    int error = *is_locked ? EBUSY : 0;
    *is_locked = true;
    __facet_end();
    return error;
}

int pthread_spin_unlock(pthread_spinlock_t *is_locked) {
    __facet_begin();
    *is_locked = false;
    __facet_end();
    return 0;
}

int pthread_spin_init(pthread_spinlock_t *is_locked, int is_shared) {
    __facet_claim((const void *)is_locked);
    return pthread_spin_unlock(is_locked);
}

int pthread_spin_destroy(pthread_spinlock_t *is_locked) {
    __facet_claim((const void *)is_locked);
    touch((const void *)is_locked);
    return 0;
}
