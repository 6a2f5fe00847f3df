// Locks that are always taken in one order cannot deadlock.
// expect: TRUE with --property no-deadlock --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-deadlock --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-deadlock) with --property no-deadlock -D BROKEN=1
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

pthread_mutex_t outer = PTHREAD_MUTEX_INITIALIZER, inner = PTHREAD_MUTEX_INITIALIZER;

void take_both(pthread_mutex_t *first, pthread_mutex_t *second) {
    pthread_mutex_lock(first);
    pthread_mutex_lock(second);
    pthread_mutex_unlock(second);
    pthread_mutex_unlock(first);
}

void *work(void *unused) {
    take_both(&outer, &inner);
    return NULL;
}

int main(void) {
    pthread_t id;
    while (__VERIFIER_nondet_int()) {
        pthread_create(&id, NULL, work, NULL);
    }
    take_both(BROKEN ? &inner : &outer, BROKEN ? &outer : &inner);
}
