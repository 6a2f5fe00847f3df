// After as many joins as creates, the first thread is alone.
// expect: TRUE with --property no-data-race --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-data-race --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-data-race) with --property no-data-race -D BROKEN=1
#include <pthread.h>
#include <stdlib.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int data;

void *work(void *unused) {
    pthread_mutex_lock(&mutex);
    data = 1;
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
    for (int i = BROKEN; i < count; i++) {
        pthread_join(ids[i], NULL);
    }
    return data;
}
