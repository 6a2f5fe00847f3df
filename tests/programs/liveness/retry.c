// expect: TRUE with --property termination -DTHREADS=3
// expect: TRUE with --property termination -DTHREADS=__VERIFIER_nondet_int()
#include <pthread.h>
#include <stdatomic.h>

extern int __VERIFIER_nondet_int(void);

static atomic_int counter;

static void *adder(void *unused) {
    int seen = counter;
    while (!atomic_compare_exchange_weak(&counter, &seen, seen + 1)) {
    }
    return 0;
}

int main(void) {
    counter = __VERIFIER_nondet_int();
    pthread_t thread;
    for (int count = THREADS; count > 0; count--) {
        pthread_create(&thread, 0, adder, 0);
    }
    pthread_exit(0);
}
