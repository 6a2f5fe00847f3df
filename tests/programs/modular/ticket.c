// A counter that only rises gives each thread a range of its own.
// expect: TRUE with --property no-data-race --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-data-race --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-data-race) with --property no-data-race -D BROKEN=1
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int next, cells[100000];

void *work(void *unused) {
    pthread_mutex_lock(&mutex);
    int first = next;
    if (first > 90000) {
        pthread_mutex_unlock(&mutex);
        return NULL;
    }
    next += 3 - BROKEN;
    pthread_mutex_unlock(&mutex);
    for (int i = first; i < first + 3; i++) {
        cells[i] = 1;
    }
    return NULL;
}

int main(void) {
    pthread_t id;
    while (1) {
        pthread_create(&id, NULL, work, NULL);
    }
}
