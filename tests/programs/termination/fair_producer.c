// The consumer spins until all items have come.
// expect: TRUE with --property termination --fairness strong
#include <pthread.h>

int __VERIFIER_nondet_int(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int made, taken, total;

void *produce(void *unused) {
    for (int i = 0; i < total; i++) {
        pthread_mutex_lock(&mutex);
        made++;
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}

void *consume(void *unused) {
    for (int got = 0; got < total;) {
        pthread_mutex_lock(&mutex);
        if (taken < made) {
            taken++;
            got++;
        }
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}

int main(void) {
    total = __VERIFIER_nondet_int();
    pthread_t t0, t1;
    pthread_create(&t0, 0, produce, 0);
    pthread_create(&t1, 0, consume, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    return 0;
}
