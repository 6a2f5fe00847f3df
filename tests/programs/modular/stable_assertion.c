// An assertion may stay true although all that made it true has changed.
// expect: TRUE with --property unreach-call --strategy engine=modular
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D BROKEN=1
// expect: FALSE(unreach-call) with --property unreach-call -D BROKEN=1
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

atomic_int seed = 1;

void *work(void *unused) {
    int next = __VERIFIER_nondet_int();
    if (next != 0 || BROKEN) {
        atomic_store(&seed, next);
    }
    assert(atomic_load(&seed) != 0);
    return NULL;
}

int main(void) {
    pthread_t id;
    while (1) {
        pthread_create(&id, NULL, work, NULL);
    }
}
