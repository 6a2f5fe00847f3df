// An object that is passed to one child belongs to that child.
// expect: TRUE with --property no-data-race --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-data-race --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-data-race) with --property no-data-race -D BROKEN=1
#include <pthread.h>
#include <stdlib.h>

#ifndef BROKEN
#define BROKEN 0
#endif

void *work(void *cell) {
    *(int *)cell = 1;
    return NULL;
}

int main(void) {
    pthread_t id;
    while (1) {
        int *cell = malloc(sizeof *cell);
        *cell = 0;
        pthread_create(&id, NULL, work, cell);
        if (BROKEN) {
            pthread_create(&id, NULL, work, cell);
        }
    }
}
