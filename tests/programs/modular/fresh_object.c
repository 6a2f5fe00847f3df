// An object is private until a pointer to it is stored where others can read it.
// expect: TRUE with --property no-data-race --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-data-race --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-data-race) with --property no-data-race -D BROKEN=1
#include <pthread.h>
#include <stdlib.h>

#ifndef BROKEN
#define BROKEN 0
#endif

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int *latest;

void *work(void *unused) {
    int *cell = malloc(sizeof *cell);
    *cell = 0;
    pthread_mutex_lock(&mutex);
    if (latest != NULL) {
        *latest = 1;
    }
    latest = cell;
    pthread_mutex_unlock(&mutex);
    if (BROKEN) {
        *cell = 2;
    }
    return NULL;
}

int main(void) {
    pthread_t id;
    while (1) {
        pthread_create(&id, NULL, work, NULL);
    }
}
