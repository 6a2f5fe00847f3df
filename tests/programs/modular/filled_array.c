// After a loop that fills an array, each cell holds what the loop stores.
// expect: TRUE with --property unreach-call --strategy engine=modular
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D BROKEN=1
// expect: FALSE(unreach-call) with --property unreach-call -D BROKEN=1
#include <assert.h>
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

int cells[1000];

void *work(void *unused) {
    int i = __VERIFIER_nondet_int();
    assert(i < 0 || i >= 1000 || cells[i] == 7);
    return NULL;
}

int main(void) {
    for (int i = BROKEN; i < 1000; i++) {
        cells[i] = 7;
    }
    pthread_t id;
    while (1) {
        pthread_create(&id, NULL, work, NULL);
    }
}
