// The others change the stride, but keep it positive.
// expect: TRUE with --property thread-termination:drain --strategy threads=agreed,track=few
// expect: UNKNOWN with --property thread-termination:drain --strategy threads=apart,track=few
#include <pthread.h>

int __VERIFIER_nondet_int(void);

int stride = 1;

void *drain(void *unused) {
    for (int left = __VERIFIER_nondet_int(); left > 0; left -= stride) {
    }
    return 0;
}

void *help(void *unused) {
    int low = __VERIFIER_nondet_int(), high = low + 1;
    for (;; low++, high += 2) {
        stride = high - low;
    }
    return 0;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, drain, 0);
    while (__VERIFIER_nondet_int()) {
        pthread_create(&thread, 0, help, 0);
    }
    pthread_exit(0);
    return 0;
}
