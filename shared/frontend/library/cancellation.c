/* Deferred cancellation, and clean-up handlers. */
#include "shared/frontend/library/thread.h"

static _Thread_local Handler *latest;
static _Thread_local bool is_disabled;

void __facet_push_cleanup(Handler *handler, void (*function)(void *), void *argument) {
    handler->function = function;
    handler->argument = argument;
    handler->earlier = latest;
    latest = handler;
}

void __facet_pop_cleanup(const Handler *handler) { latest = handler->earlier; }

/* pthread_cleanup_pop calls this, and then runs the handler itself. */
void __pthread_unregister_cancel(__pthread_unwind_buf_t *handler) {
    __facet_pop_cleanup((Handler *)handler);
}

void __facet_run_cleanup_handlers(void) {
    while (latest != NULL) {
        const Handler *handler = latest;
        latest = handler->earlier;
        handler->function(handler->argument);
    }
}

void __facet_disable_cancel(void) { is_disabled = true; }

bool __facet_is_cancelled(void) {
    return ((const Thread *)__facet_self())->is_cancelled & !is_disabled;
}

void __facet_test_cancel(bool must) {
    __facet_begin();
    bool is_cancelled = __facet_is_cancelled();
    __facet_end();
    if (is_cancelled && (must || __facet_input(0, 1))) {
        __facet_exit_thread(PTHREAD_CANCELED);
    }
}

int pthread_cancel(pthread_t id) {
    __facet_begin();
    if (((Thread *)id)->is_joining) {
        __facet_unsupported("cancelling a thread that waits in a join");
    }
    ((Thread *)id)->is_cancelled = true;
    __facet_end();
    return 0;
}

void pthread_testcancel(void) { cancellation_point(); }

int pthread_setcancelstate(int state, int *old_state) {
    if (state != PTHREAD_CANCEL_ENABLE && state != PTHREAD_CANCEL_DISABLE) {
        return EINVAL;
    }
    if (old_state != NULL) {
        *old_state = is_disabled ? PTHREAD_CANCEL_DISABLE : PTHREAD_CANCEL_ENABLE;
    }
    is_disabled = state == PTHREAD_CANCEL_DISABLE;
    return 0;
}

int pthread_setcanceltype(int type, int *old_type) {
    if (type != PTHREAD_CANCEL_DEFERRED) {
        __facet_unsupported("asynchronous cancellation");
    }
    if (old_type != NULL) {
        *old_type = PTHREAD_CANCEL_DEFERRED;
    }
    return 0;
}
