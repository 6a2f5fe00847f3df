// Each thread takes a spin lock any number of times.
// expect: TRUE with --property termination --fairness weak
#include <pthread.h>
#include <stdatomic.h>

int __VERIFIER_nondet_int(void);

_Atomic int held;
int n;

void *work(void *unused) {
    for (int i = 0; i < n; i++) {
        while (atomic_exchange(&held, 1)) {
        }
        held = 0;
    }
    return 0;
}

int main(void) {
    n = __VERIFIER_nondet_int();
    pthread_t t0, t1;
    pthread_create(&t0, 0, work, 0);
    pthread_create(&t1, 0, work, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    return 0;
}
