// Readers exclude writers, but not each other.
// expect: TRUE with --property no-data-race --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-data-race --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-data-race) with --property no-data-race -D BROKEN=1
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
int data;

void *work(void *unused) {
    if (__VERIFIER_nondet_int()) {
        pthread_rwlock_wrlock(&lock);
        data = 1;
    } else {
        pthread_rwlock_rdlock(&lock);
        if (data == 0 && BROKEN) {
            data = 2;
        }
    }
    pthread_rwlock_unlock(&lock);
    return NULL;
}

int main(void) {
    pthread_t id;
    while (1) {
        pthread_create(&id, NULL, work, NULL);
    }
}
