// A semaphore that is set to 1 before the threads start is always free or held by one of them.
// expect: TRUE with --property no-deadlock --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-deadlock --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-deadlock) with --property no-deadlock -D BROKEN=1
// expect: UNKNOWN(incomplete with --property no-deadlock --strategy engine=modular -D BROKEN=2
// expect: FALSE(no-deadlock) with --property no-deadlock -D BROKEN=2
#include <pthread.h>
#include <semaphore.h>

#ifndef BROKEN
#define BROKEN 0
#endif

_Bool __VERIFIER_nondet_bool(void);

sem_t turn;

void *work(void *unused) {
    for (int i = 0; i < 100000; i++) {
        sem_wait(&turn);
        sem_post(&turn);
    }
    return NULL;
}

int main(void) {
    if (BROKEN == 2 && __VERIFIER_nondet_bool()) {
        sem_wait(&turn);
    }
    sem_init(&turn, 0, BROKEN == 1 ? __VERIFIER_nondet_bool() : 1);
    pthread_t first, second;
    pthread_create(&first, NULL, work, NULL);
    pthread_create(&second, NULL, work, NULL);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
}
