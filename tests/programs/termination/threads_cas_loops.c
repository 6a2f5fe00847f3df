// Each thread adds any number of times.
// expect: TRUE with --property termination
#include <pthread.h>
#include <stdatomic.h>

int __VERIFIER_nondet_int(void);

_Atomic int x;
int n;

void *add(void *unused) {
    for (int i = 0; i < n; i++) {
        int seen = x;
        while (!atomic_compare_exchange_weak(&x, &seen, seen + 1)) {
        }
    }
    return 0;
}

int main(void) {
    n = __VERIFIER_nondet_int();
    pthread_t t0, t1;
    pthread_create(&t0, 0, add, 0);
    pthread_create(&t1, 0, add, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    return 0;
}
