// Two threads recurse on a shared counter.
// expect: TRUE with --property termination
#include <pthread.h>

int __VERIFIER_nondet_int(void);

_Atomic int calls;
int depth(int n) {
    calls++;
    return n <= 0 ? 0 : 1 + depth(n - 1);
}

void *work(void *unused) {
    depth(__VERIFIER_nondet_int());
    return 0;
}

int main(void) {
    pthread_t t0, t1;
    pthread_create(&t0, 0, work, 0);
    pthread_create(&t1, 0, work, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    return 0;
}
