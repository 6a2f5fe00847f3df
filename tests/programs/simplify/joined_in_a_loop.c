// Loops that create and join are unrolled, so each join is known to take its own thread.
// expect: TRUE with --property no-data-race -D JOINED=4
// expect: FALSE(no-data-race) with --property no-data-race -D JOINED=3
#include <pthread.h>

static int cells[4];

static void *worker(void *cell) {
    *(int *)cell = 1;
    return NULL;
}

int main(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) {
        pthread_create(&threads[i], NULL, worker, &cells[i]);
    }
    for (int i = 0; i < JOINED; i++) {
        pthread_join(threads[i], NULL);
    }
    return cells[0] + cells[3];
}
