// Items pass through a condition variable.
// expect: TRUE with --property termination
#include <pthread.h>

int __VERIFIER_nondet_int(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t ready = PTHREAD_COND_INITIALIZER;
int items, n;

void *produce(void *unused) {
    for (int i = 0; i < n; i++) {
        pthread_mutex_lock(&mutex);
        items++;
        pthread_cond_signal(&ready);
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}

void *consume(void *unused) {
    for (int i = 0; i < n; i++) {
        pthread_mutex_lock(&mutex);
        while (items == 0) {
            pthread_cond_wait(&ready, &mutex);
        }
        items--;
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}

int main(void) {
    n = __VERIFIER_nondet_int();
    pthread_t t0, t1;
    pthread_create(&t0, 0, produce, 0);
    pthread_create(&t1, 0, consume, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    return 0;
}
