// Others lower x at any time, but raise it only under the lock.
// expect: TRUE with --property thread-termination:drain --strategy threads=agreed,track=few
#include <pthread.h>

int __VERIFIER_nondet_int(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int x;
void __VERIFIER_atomic_lower(void) { x--; }

void *drain(void *unused) {
    pthread_mutex_lock(&mutex);
    while (x > 0) {
        __VERIFIER_atomic_lower();
    }
    pthread_mutex_unlock(&mutex);
    return 0;
}

void *lower(void *unused) {
    while (__VERIFIER_nondet_int()) {
        __VERIFIER_atomic_lower();
    }
    return 0;
}

void *reset(void *unused) {
    while (__VERIFIER_nondet_int()) {
        pthread_mutex_lock(&mutex);
        x = __VERIFIER_nondet_int();
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}

int main(void) {
    pthread_t thread;
    while (__VERIFIER_nondet_int()) {
        pthread_create(&thread, 0, drain, 0);
        pthread_create(&thread, 0, lower, 0);
        pthread_create(&thread, 0, reset, 0);
    }
    pthread_exit(0);
    return 0;
}
