// expect: TRUE
// expect: FALSE(unreach-call) with -DFAIL_BEFORE_STOP
// expect: FALSE(no-data-race) with -DSOMETIMES
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

void __VERIFIER_atomic_begin(void);
void __VERIFIER_atomic_end(void);
_Bool __VERIFIER_nondet_bool(void);

int level;

void __VERIFIER_atomic_raise(void) { level++; }

static void *disturb(void *unused) {
    _Bool is_atomic = 1;
#ifdef SOMETIMES
    is_atomic = __VERIFIER_nondet_bool();
#endif
    if (is_atomic) {
        __VERIFIER_atomic_begin();
    }
    __VERIFIER_atomic_raise();
#ifdef FAIL_BEFORE_STOP
    assert(level == 0);
#endif
    if (__VERIFIER_nondet_bool()) {
        abort();
    }
    level--;
    if (is_atomic) {
        __VERIFIER_atomic_end();
    }
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, disturb, NULL);
    __VERIFIER_atomic_begin();
#ifndef SOMETIMES
    assert(level == 0);
#endif
    level = 0;
    __VERIFIER_atomic_end();
    return 0;
}
