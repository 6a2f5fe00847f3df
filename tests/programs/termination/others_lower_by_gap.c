// The others subtract a difference that only their own code shows to be positive.
// expect: TRUE with --property thread-termination:drain --strategy threads=agreed,track=few
#include <pthread.h>

int __VERIFIER_nondet_int(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int x;

void *drain(void *unused) {
    for (;;) {
        pthread_mutex_lock(&mutex);
        int is_done = x <= 0;
        x--;
        pthread_mutex_unlock(&mutex);
        if (is_done) {
            break;
        }
    }
    return 0;
}

void *help(void *unused) {
    int low = __VERIFIER_nondet_int(), high = low;
    for (;; low++, high += 2) {
        pthread_mutex_lock(&mutex);
        x -= high - low;
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}

int main(void) {
    x = __VERIFIER_nondet_int();
    pthread_t thread;
    pthread_create(&thread, 0, drain, 0);
    while (__VERIFIER_nondet_int()) {
        pthread_create(&thread, 0, help, 0);
    }
    pthread_exit(0);
    return 0;
}
