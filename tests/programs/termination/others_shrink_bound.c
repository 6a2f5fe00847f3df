// The others only ever lower the bound, by compare-and-swap.
// expect: TRUE with --property thread-termination:drain --strategy threads=agreed,track=few
#include <pthread.h>
#include <stdatomic.h>

int __VERIFIER_nondet_int(void);

_Atomic int bound;

void *drain(void *unused) {
    for (int i = 0; i < bound; i++) {
    }
    return 0;
}

void *help(void *unused) {
    for (;;) {
        int seen = bound, wish = __VERIFIER_nondet_int();
        if (0 <= wish && wish < seen) {
            atomic_compare_exchange_strong(&bound, &seen, wish);
        }
    }
    return 0;
}

int main(void) {
    bound = __VERIFIER_nondet_int();
    pthread_t thread;
    pthread_create(&thread, 0, drain, 0);
    while (__VERIFIER_nondet_int()) {
        pthread_create(&thread, 0, help, 0);
    }
    pthread_exit(0);
    return 0;
}
