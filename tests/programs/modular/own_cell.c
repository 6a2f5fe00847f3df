// Threads whose arguments rise have cells of their own.
// expect: TRUE with --property no-data-race --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-data-race --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-data-race) with --property no-data-race -D BROKEN=1
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int cells[100000];

void *work(void *cell) {
    *(int *)cell = 1;
    return NULL;
}

int main(void) {
    pthread_t id;
    for (int i = 0; i < 100000; i++) {
        pthread_create(&id, NULL, work, &cells[BROKEN ? i / 2 : i]);
    }
}
