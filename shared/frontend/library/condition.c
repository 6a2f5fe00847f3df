/* Condition variables.
 *
 * A wait may end spuriously at any moment, so signals add no behaviour: to find an error, a wait
 * is an unlock and a lock. Where it matters whether a wait must end, each signal that finds a
 * sleeper leaves a wake-up, which any thread that was waiting at that moment may take. */
#include "shared/frontend/library/thread.h"

#define COUNTS_WAITERS __facet_asked(PROPERTY_NO_DEADLOCK | PROPERTIES_LIVENESS)

typedef struct {
    int waiters;
    int wake_ups; /* at most `waiters` */
} Condition;

/* Taking a wake-up is a step that no thread can see or prevent, so waiting until all are taken
 * loses no run. It keeps a newcomer from taking one, and a destroyed variable from being read. */
static void await_wake_ups_taken(const Condition *condition) {
    __facet_await(condition->wake_ups == 0, "a condition variable");
}

static int start_waiting(Condition *condition, pthread_mutex_t *mutex) {
    cancellation_point();
    __facet_begin();
    CHECK_ROOM((pthread_cond_t *)condition);
    touch(condition);
    if (COUNTS_WAITERS) {
        await_wake_ups_taken(condition);
    }
    int error = __facet_unlock_mutex(mutex);
    if (COUNTS_WAITERS && error == 0) {
        condition->waiters++;
    }
    __facet_end();
    return error;
}

/* A thread that is cancelled takes no wake-up that another could have. */
static bool leaves_cancelled(Condition *condition) {
    if (!USES(pthread_cancel) || !__facet_is_cancelled() ||
        (condition->wake_ups > 0 && __facet_input(0, 1))) {
        return false;
    }
    condition->waiters--;
    condition->wake_ups -= condition->wake_ups > condition->waiters;
    return true;
}

/* Returns whether a signal ended the wait; where signals are not counted, false. */
static bool stop_waiting(Condition *condition, bool is_timed) {
    if (!COUNTS_WAITERS) {
        return false;
    }
    __facet_begin();
    bool is_signalled = condition->wake_ups > 0;
    if (leaves_cancelled(condition)) {
        is_signalled = false;
    } else {
        if (!is_timed) {
            __facet_await_or_wake(is_signalled, "a condition variable");
        }
        condition->wake_ups -= is_signalled;
        condition->waiters--;
    }
    __facet_end();
    return is_signalled;
}

/* Its clean-up handlers find the mutex locked. */
static void test_cancel_after_wait(bool is_signalled) {
    if (USES(pthread_cancel) && !is_signalled) {
        __facet_test_cancel(COUNTS_WAITERS);
    }
}

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    int error = start_waiting((Condition *)condition, mutex);
    if (USES_MUTEX_KINDS && error != 0) {
        return error;
    }
    bool is_signalled = stop_waiting((Condition *)condition, false);
    error = __facet_lock_mutex(mutex);
    test_cancel_after_wait(is_signalled);
    return error;
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                           const struct timespec *deadline) {
    if (timeout_error(deadline) == EINVAL) {
        return EINVAL;
    }
    int error = start_waiting((Condition *)condition, mutex);
    if (USES_MUTEX_KINDS && error != 0) {
        return error;
    }
    bool is_signalled = stop_waiting((Condition *)condition, true);
    __facet_lock_mutex(mutex);
    test_cancel_after_wait(is_signalled);
    return is_signalled || __facet_input(0, 1) ? 0 : ETIMEDOUT;
}

static int wake(Condition *condition, bool wakes_all) {
    __facet_begin();
    CHECK_ROOM((pthread_cond_t *)condition);
    touch(condition);
    if (COUNTS_WAITERS && condition->wake_ups < condition->waiters) {
        condition->wake_ups = wakes_all ? condition->waiters : condition->wake_ups + 1;
    }
    __facet_end();
    return 0;
}

int pthread_cond_signal(pthread_cond_t *condition) { return wake((Condition *)condition, false); }
int pthread_cond_broadcast(pthread_cond_t *condition) { return wake((Condition *)condition, true); }

int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes) {
    CLAIM(condition);
    __facet_begin();
    touch(condition);
    if (COUNTS_WAITERS) {
        ((Condition *)condition)->waiters = 0;
        ((Condition *)condition)->wake_ups = 0;
    }
    __facet_end();
    return 0;
}

int pthread_cond_destroy(pthread_cond_t *condition) {
    __facet_begin();
    touch(condition);
    if (COUNTS_WAITERS) {
        await_wake_ups_taken((Condition *)condition);
    }
    __facet_end();
    __facet_claim(condition);
    return 0;
}
