// Of a crowd, two neighbours race: one at the end of its long slice, the other at the start.
// expect: FALSE(no-data-race) with --property no-data-race --strategy engine=explore,goal=bugs
#include <pthread.h>

enum { THREADS = 100, SLICE = 1000 };

int cells[THREADS * SLICE + 1];

void *work(void *argument) {
    long begin = (long)argument * SLICE;
    for (long i = begin; i <= begin + SLICE; i++) {
        cells[i] = 1;
    }
    return NULL;
}

int main(void) {
    pthread_t id;
    for (long i = 0; i < THREADS; i++) {
        pthread_create(&id, NULL, work, (void *)i);
    }
}
