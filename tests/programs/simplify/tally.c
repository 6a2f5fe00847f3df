// Additions outside loops are bounded by the number of threads.
// expect: TRUE with --property no-overflow
// expect: FALSE(no-overflow) with --property no-overflow -D BROKEN=1
// expect: FALSE(no-overflow) with --property no-overflow -D BROKEN=2
// expect: FALSE(no-overflow) with --property no-overflow -D BROKEN=3
#include <limits.h>
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int tally = INT_MAX - 7 + (BROKEN == 1) * 2;

void *work(void *unused) {
    do {
        pthread_mutex_lock(&mutex);
        tally++;
        pthread_mutex_unlock(&mutex);
    } while (BROKEN == 2 && __VERIFIER_nondet_int());
    return NULL;
}

void *lead(void *unused) {
    pthread_t id;
    for (int i = 0; i < 3 || (BROKEN == 3 && __VERIFIER_nondet_int()); i += i < 3) {
        pthread_create(&id, NULL, work, NULL);
    }
    return NULL;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, NULL, lead, NULL);
    pthread_create(&second, NULL, lead, NULL);
}
