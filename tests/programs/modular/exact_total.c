// If each thread adds 1, the sum after all joins is the number of threads.
// expect: TRUE with --property unreach-call --strategy engine=modular
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D BROKEN=1
// expect: FALSE(unreach-call) with --property unreach-call -D BROKEN=1
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int sum;

void *work(void *unused) {
    pthread_mutex_lock(&mutex);
    sum += !BROKEN || __VERIFIER_nondet_int();
    pthread_mutex_unlock(&mutex);
    return NULL;
}

int main(void) {
    int count = __VERIFIER_nondet_int();
    if (count < 1 || count > 100000) {
        return 0;
    }
    pthread_t *ids = malloc(count * sizeof *ids);
    for (int i = 0; i < count; i++) {
        pthread_create(&ids[i], NULL, work, NULL);
    }
    for (int i = 0; i < count; i++) {
        pthread_join(ids[i], NULL);
    }
    assert(sum == count);
}
