// A lock in an array protects the cell with its own index.
// expect: TRUE with --property no-data-race --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-data-race --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-data-race) with --property no-data-race -D BROKEN=1
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

struct {
    int count;
    pthread_mutex_t mutex;
} cells[8];

void *work(void *unused) {
    int i = __VERIFIER_nondet_int();
    if (i < 0 || i >= 7) {
        return NULL;
    }
    pthread_mutex_lock(&cells[i].mutex);
    cells[BROKEN ? i / 2 : i].count = 1;
    pthread_mutex_unlock(&cells[i].mutex);
    return NULL;
}

int main(void) {
    pthread_t id;
    while (1) {
        pthread_create(&id, NULL, work, NULL);
    }
}
