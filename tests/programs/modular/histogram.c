// No cell of an array rises by more than all threads together add to it.
// expect: TRUE with --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-overflow --strategy engine=modular -D BROKEN=1
// expect: UNKNOWN(incomplete with --property no-overflow --strategy engine=modular -D BROKEN=2
#include <pthread.h>
#include <stdlib.h>

#ifndef BROKEN
#define BROKEN 0
#endif

enum { BINS = 100, THREADS = 4, ROUNDS = BROKEN == 1 ? 11000000 : 10000000 };

pthread_mutex_t locks[BINS];
int bins[BINS];

void *sample(void *unused) {
    for (int i = 0; i < ROUNDS; i++) {
        int bin = rand() % BINS;
        int weight = rand() % 51;
        pthread_mutex_lock(&locks[bin]);
        bins[bin] += BROKEN == 2 ? bins[bin] + 1 : weight;
        pthread_mutex_unlock(&locks[bin]);
    }
    return NULL;
}

int main(void) {
    pthread_t ids[THREADS];
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&ids[i], NULL, sample, NULL);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(ids[i], NULL);
    }
}
