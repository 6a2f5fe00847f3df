// A lower bound stays true while others only raise the value.
// expect: TRUE with --property unreach-call --strategy engine=modular
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D BROKEN=1
// expect: FALSE(unreach-call) with --property unreach-call -D BROKEN=1
#include <assert.h>
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int greatest;

void *work(void *unused) {
    int own = __VERIFIER_nondet_int();
    pthread_mutex_lock(&mutex);
    if (own > greatest || BROKEN) {
        greatest = own;
    }
    pthread_mutex_unlock(&mutex);
    pthread_mutex_lock(&mutex);
    assert(own <= greatest);
    pthread_mutex_unlock(&mutex);
    return NULL;
}

int main(void) {
    pthread_t id;
    while (1) {
        pthread_create(&id, NULL, work, NULL);
    }
}
