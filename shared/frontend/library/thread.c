/* Creating, joining and ending threads. A pthread_t is the address of the thread's record. */
#include "shared/frontend/library/thread.h"

#define USES_SELF (USES(pthread_self) || USES(thrd_current))

#define USES_DETACH (USES(pthread_detach) || USES(thrd_detach) || USES(pthread_attr_setdetachstate))

/* If main calls pthread_exit, the last thread to end calls exit. */
#define COUNTS_THREADS (USES_EXIT && (USES(atexit) || __facet_asked(PROPERTY_VALID_MEMCLEANUP)))

/* Nobody can ask for a detached thread's result, so a block that it points to may be lost. */
#define DROPS_RESULTS (USES_DETACH && __facet_asked(PROPERTY_VALID_MEMTRACK))

typedef struct {
    int detach_state;
} Attributes;

static Thread first_thread;
static bool has_first_thread_ended;
static void *first_thread_result;
static unsigned running_threads = 1;
static _Thread_local Thread *current = &first_thread;

pthread_t __facet_self(void) { return (pthread_t)current; }
pthread_t pthread_self(void) { return (pthread_t)current; }
int pthread_equal(pthread_t left, pthread_t right) { return left == right; }

static void enter(Thread *self) {
    if (USES_SELF || USES_MUTEX_KINDS || DROPS_RESULTS || USES(pthread_cancel)) {
        current = self;
    }
}

static _Noreturn void finish(void *result) {
    if (USES(pthread_cancel)) {
        __facet_disable_cancel();
    }
    if (USES_KEYS) {
        __facet_destroy_specific_values();
    }
    if (COUNTS_THREADS) {
        __facet_begin();
        bool is_last = --running_threads == 0;
        __facet_end();
        if (is_last) {
            __facet_run_exit();
        }
    }
    if (USES_SELF && USES_EXIT && current == &first_thread) {
        __facet_begin();
        has_first_thread_ended = true;
        first_thread_result = result;
        __facet_end();
    }
    if (DROPS_RESULTS) {
        __facet_begin();
        bool is_detached = current->is_detached;
        __facet_end();
        if (is_detached) {
            __facet_finish(NULL);
        }
    }
    __facet_finish(result);
}

static void run_posix_thread(void *self, void *function, void *argument) {
    enter(self);
    finish(((void *(*)(void *))function)(argument));
}

static void run_c11_thread(void *self, void *function, void *argument) {
    enter(self);
    finish((void *)(intptr_t)((int (*)(void *))function)(argument));
}

static void detach(Thread *thread) {
    __facet_begin();
    thread->is_detached = true;
    __facet_end();
}

/* Joining a detached thread is undefined, but real libraries return at once, so a proof that
 * stopped here would mislead. A second join is undefined too, and must not pass for a deadlock. */
static void claim(Thread *thread) {
    if (USES_DETACH || __facet_asked(PROPERTY_NO_DEADLOCK)) {
        __facet_begin();
        if (USES_DETACH && thread->is_detached) {
            __facet_unsupported("a join of a detached thread, which is undefined");
        }
        __facet_defined_if(!thread->is_joined);
        thread->is_joined = true;
        __facet_end();
    }
}

/* As in glibc, the id is stored before the thread starts. */
static void create(pthread_t *id, const Attributes *attributes, void (*run)(void *, void *, void *),
                   void *function, void *argument) {
    Thread *thread = __facet_allocate_static(sizeof(Thread), true);
    *id = (pthread_t)thread;
    if (READS_ARE_CHECKED && attributes != NULL) {
        touch(attributes);
    }
    if (USES(pthread_attr_setdetachstate) && attributes != NULL &&
        attributes->detach_state == PTHREAD_CREATE_DETACHED) {
        detach(thread);
    }
    if (COUNTS_THREADS) {
        __facet_begin();
        running_threads++;
        __facet_end();
    }
    __facet_spawn(run, thread, function, argument);
}

int pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument) {
    create(id, (const Attributes *)attributes, run_posix_thread, (void *)function, argument);
    return 0;
}

void __facet_create_c11_thread(pthread_t *id, int (*function)(void *), void *argument) {
    create(id, NULL, run_c11_thread, (void *)function, argument);
}

static void *await_end(pthread_t id) {
    claim((Thread *)id);
    if (USES_SELF && (Thread *)id == &first_thread) {
        __facet_begin();
        __facet_await(has_first_thread_ended, "the main thread");
        void *result = first_thread_result;
        __facet_end();
        return result;
    }
    return __facet_join((Thread *)id);
}

static void set_joining(bool is_joining) {
    if (USES(pthread_cancel)) {
        __facet_begin();
        current->is_joining = is_joining;
        __facet_end();
    }
}

void *__facet_join_thread(pthread_t id) {
    set_joining(true);
    cancellation_point();
    void *result = await_end(id);
    set_joining(false);
    return result;
}

int pthread_join(pthread_t id, void **result) {
    /* POSIX allows a deadlock or this error. Where a deadlock is no failure, it would hide the
     * rest. */
    if (USES_SELF && !__facet_asked(PROPERTY_NO_DEADLOCK) && (Thread *)id == current &&
        self_wait_fails()) {
        return EDEADLK;
    }

    void *returned = __facet_join_thread(id);
    if (result != NULL) {
        *result = returned;
    }
    return 0;
}

int pthread_detach(pthread_t id) {
    detach((Thread *)id);
    return 0;
}

void __facet_exit_thread(void *result) {
    if (USES(pthread_cancel)) {
        __facet_disable_cancel();
    }
    if (USES(__pthread_register_cancel) || USES(pthread_once) || USES(call_once)) {
        __facet_run_cleanup_handlers();
    }
    finish(result);
}

void pthread_exit(void *result) { __facet_exit_thread(result); }

int pthread_attr_init(pthread_attr_t *attributes) {
    CHECK_ROOM(attributes);
    ((Attributes *)attributes)->detach_state = PTHREAD_CREATE_JOINABLE;
    return 0;
}

int pthread_attr_setdetachstate(pthread_attr_t *attributes, int state) {
    if (state != PTHREAD_CREATE_JOINABLE && state != PTHREAD_CREATE_DETACHED) {
        return EINVAL;
    }
    ((Attributes *)attributes)->detach_state = state;
    return 0;
}

int pthread_attr_getdetachstate(const pthread_attr_t *attributes, int *state) {
    *state = ((const Attributes *)attributes)->detach_state;
    return 0;
}
