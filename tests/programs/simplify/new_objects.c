// Threads that run the same code make different objects, until one is handed over.
// expect: TRUE with --property no-data-race
// expect: FALSE(no-data-race) with --property no-data-race -D PUBLISHED
#include <pthread.h>
#include <stdlib.h>

static _Atomic(int *) published;

static void *worker(void *unused) {
    int *own = malloc(sizeof(int));
    *own = 1;
#ifdef PUBLISHED
    published = own;
    own = published;
#endif
    *own = 2;
    return unused;
}

int main(void) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        pthread_create(&threads[i], NULL, worker, NULL);
    }
}
