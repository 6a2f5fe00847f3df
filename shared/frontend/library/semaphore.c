/* Unnamed semaphores: one cell, which holds the value. */
#include "shared/frontend/library/model.h"

#include <semaphore.h>

static int *value_of(sem_t *semaphore) { return (int *)semaphore; }

int sem_init(sem_t *semaphore, int is_shared, unsigned value) {
    if (value > SEM_VALUE_MAX) {
        return report_in_errno(EINVAL);
    }
    CLAIM(semaphore);
    __facet_begin();
    *value_of(semaphore) = (int)value;
    __facet_end();
    return 0;
}

int sem_destroy(sem_t *semaphore) {
    CLAIM(semaphore);
    return 0;
}

static bool try_to_take(int *value) {
    __facet_begin();
    bool is_taken = *value > 0;
    if (is_taken) {
        --*value;
    }
    __facet_end();
    return is_taken;
}

static void wait_unless_cancelled(int *value) {
    do {
        cancellation_point();
        __facet_begin();
        __facet_await((*value > 0) | __facet_is_cancelled(), "a semaphore");
        __facet_end();
    } while (!try_to_take(value));
}

int sem_wait(sem_t *semaphore) {
    if (USES(pthread_cancel)) {
        wait_unless_cancelled(value_of(semaphore));
        return 0;
    }
    __facet_begin();
    __facet_await(*value_of(semaphore) > 0, "a semaphore");
    --*value_of(semaphore);
    __facet_end();
    return 0;
}

int sem_trywait(sem_t *semaphore) {
    return try_to_take(value_of(semaphore)) ? 0 : report_in_errno(EAGAIN);
}

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    cancellation_point();
    return try_to_take(value_of(semaphore)) ? 0 : report_in_errno(timeout_error(deadline));
}

int sem_post(sem_t *semaphore) {
    __facet_begin();
    bool has_room = *value_of(semaphore) < SEM_VALUE_MAX;
    if (has_room) {
        ++*value_of(semaphore);
    }
    __facet_end();
    return has_room ? 0 : report_in_errno(EOVERFLOW);
}

int sem_getvalue(sem_t *semaphore, int *value) {
    __facet_begin();
    int now = *value_of(semaphore);
    __facet_end();
    *value = now;
    return 0;
}
