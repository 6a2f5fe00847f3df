// The constant arguments of an unrolled loop are tickets too: each thread has a slice of its own.
// expect: TRUE with --strategy engine=modular
// expect: UNKNOWN(incomplete with --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-data-race) with -D BROKEN=1
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

enum { THREADS = 20, SLICE = 100 };

int cells[THREADS * SLICE];

void *work(void *argument) {
    long begin = (long)argument * SLICE;
    for (long i = begin; i < begin + SLICE; i++) {
        cells[i] = 1;
    }
    return NULL;
}

int main(void) {
    pthread_t id;
    for (long i = 0; i < THREADS; i++) {
        pthread_create(&id, NULL, work, (void *)i);
    }
    if (BROKEN) {
        pthread_create(&id, NULL, work, (void *)(THREADS - 1));
    }
}
