// A thread raises x without the lock.
// expect: FALSE(thread-termination) with --property thread-termination:drain
// expect: UNKNOWN with --property thread-termination:drain --strategy threads=agreed,track=few
// expect: UNKNOWN with --property thread-termination:drain --strategy threads=paired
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

void *reset(void *unused) {
    for (;;) {
        x = __VERIFIER_nondet_int();
    }
    return 0;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, drain, 0);
    while (__VERIFIER_nondet_int()) {
        pthread_create(&thread, 0, reset, 0);
    }
    pthread_exit(0);
    return 0;
}
