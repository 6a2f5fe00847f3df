// Threads that take the lower of two locks first cannot wait for each other in a circle.
// expect: TRUE with --property no-deadlock --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-deadlock --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-deadlock) with --property no-deadlock -D BROKEN=1
// expect: UNKNOWN(incomplete with --property no-deadlock --strategy engine=modular -D BROKEN=2
// expect: FALSE(no-deadlock) with --property no-deadlock -D BROKEN=2
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

enum { ACCOUNTS = 100, THREADS = 40 };

unsigned __VERIFIER_nondet_uint(void);

pthread_mutex_t locks[ACCOUNTS];

void *transfer(void *unused) {
    unsigned from = __VERIFIER_nondet_uint() % ACCOUNTS;
    unsigned to = __VERIFIER_nondet_uint() % ACCOUNTS;
    if (from != to || BROKEN == 2) {
        pthread_mutex_lock(&locks[from < to || BROKEN == 1 ? from : to]);
        pthread_mutex_lock(&locks[from < to || BROKEN == 1 ? to : from]);
        pthread_mutex_unlock(&locks[from]);
        pthread_mutex_unlock(&locks[to]);
    }
    return NULL;
}

int main(void) {
    pthread_t ids[THREADS];
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&ids[i], NULL, transfer, NULL);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(ids[i], NULL);
    }
}
