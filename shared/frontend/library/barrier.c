/* Barriers and pthread_once: ways to wait until other threads have come far enough. */
#include "shared/frontend/library/thread.h"

typedef struct {
    int size;
    int arrived;
    int leaving; /* threads of the last full round that are still inside */
} Barrier;

static void initialise(Barrier *barrier, unsigned size) {
    __facet_begin();
    barrier->size = (int)size;
    barrier->arrived = 0;
    barrier->leaving = 0;
    __facet_end();
}

int pthread_barrier_init(pthread_barrier_t *barrier, const pthread_barrierattr_t *attributes,
                         unsigned size) {
    if (size == 0 || size > INT_MAX) {
        return EINVAL;
    }
    CLAIM(barrier);
    initialise((Barrier *)barrier, size);
    return 0;
}

/* Leaving is a step that no thread can see or prevent, so waiting for it loses no run. */
static void await_empty(const Barrier *barrier) {
    __facet_await(barrier->leaving == 0, "a barrier");
}

static void arrive(Barrier *barrier) {
    __facet_begin();
    __facet_defined_if(barrier->size > 0);
    await_empty(barrier);
    if (++barrier->arrived == barrier->size) {
        barrier->arrived = 0;
        barrier->leaving = barrier->size;
    }
    __facet_end();
}

/* Any thread may be the first to leave, so any may be the serial one. */
static int leave(Barrier *barrier) {
    __facet_begin();
    __facet_await(barrier->leaving > 0, "a barrier");
    bool is_first = barrier->leaving-- == barrier->size;
    __facet_end();
    return is_first ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

int pthread_barrier_wait(pthread_barrier_t *barrier) {
    arrive((Barrier *)barrier);
    return leave((Barrier *)barrier);
}

int pthread_barrier_destroy(pthread_barrier_t *barrier) {
    __facet_begin();
    await_empty((Barrier *)barrier);
    __facet_end();
    __facet_claim(barrier);
    return 0;
}

enum { ONCE_NEW = PTHREAD_ONCE_INIT, ONCE_RUNNING, ONCE_DONE };

static void set_state(pthread_once_t *state, int value) {
    __facet_begin();
    *state = value;
    __facet_end();
}

static void give_up(void *state) { set_state(state, ONCE_NEW); }

/* If the thread ends inside the function, the next caller tries again. */
static void run_once(pthread_once_t *state, void (*function)(void)) {
    Handler handler;
    if (USES_EXIT) {
        __facet_push_cleanup(&handler, give_up, state);
    }
    function();
    if (USES_EXIT) {
        __facet_pop_cleanup(&handler);
    }
    set_state(state, ONCE_DONE);
}

int pthread_once(pthread_once_t *state, void (*function)(void)) {
    __facet_begin();
    __facet_await(*state != ONCE_RUNNING, "a function that runs once");
    bool is_first = *state == ONCE_NEW;
    if (is_first) {
        *state = ONCE_RUNNING;
    }
    __facet_end();
    if (is_first) {
        run_once(state, function);
    }
    return 0;
}
