// Any number of threads retry, and each succeeds once.
// expect: TRUE with --property termination
#include <pthread.h>
#include <stdatomic.h>

int __VERIFIER_nondet_int(void);

_Atomic int x;

void *add(void *unused) {
    int seen = x;
    while (!atomic_compare_exchange_weak(&x, &seen, seen + 1)) {
    }
    return 0;
}

int main(void) {
    pthread_t thread;
    for (int n = __VERIFIER_nondet_int(); n > 0; n--) {
        pthread_create(&thread, 0, add, 0);
    }
    pthread_exit(0);
    return 0;
}
