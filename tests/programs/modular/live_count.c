// A count that is raised for each thread is 0 only when all have lowered it.
// expect: TRUE with --property no-data-race --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-data-race --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-data-race) with --property no-data-race -D BROKEN=1
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int alive, data;

void *work(void *unused) {
    pthread_mutex_lock(&mutex);
    data = 1;
    alive -= 1 + BROKEN;
    pthread_mutex_unlock(&mutex);
    return NULL;
}

int main(void) {
    pthread_t id;
    while (__VERIFIER_nondet_int()) {
        pthread_mutex_lock(&mutex);
        alive++;
        pthread_mutex_unlock(&mutex);
        pthread_create(&id, NULL, work, NULL);
    }
    pthread_mutex_lock(&mutex);
    int left = alive;
    pthread_mutex_unlock(&mutex);
    return left == 0 ? data : 0;
}
