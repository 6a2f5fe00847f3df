// One thread refills what the other drains, from a finite store.
// expect: TRUE with --property termination --fairness strong
#include <pthread.h>

int __VERIFIER_nondet_int(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int x, y;

void *move(void *unused) {
    while (y > 0) {
        pthread_mutex_lock(&mutex);
        y--;
        x += 5;
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}

void *drain(void *unused) {
    while (x > 0 || y > 0) {
        pthread_mutex_lock(&mutex);
        if (x > 0) {
            x--;
        }
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}

int main(void) {
    y = __VERIFIER_nondet_int();
    pthread_t t0, t1;
    pthread_create(&t0, 0, move, 0);
    pthread_create(&t1, 0, drain, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    return 0;
}
