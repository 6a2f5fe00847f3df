// Two threads take turns for any number of rounds, unless one leaves early.
// expect: TRUE with --property termination --fairness weak -DSKIPPED=0
// expect: FALSE(termination) with --property termination --fairness weak -DSKIPPED=2
#include <pthread.h>

int __VERIFIER_nondet_int(void);

_Atomic int turn;
int n;

void *ping(void *unused) {
    for (int i = 0; i < n; i++) {
        while (turn != 0) {
        }
        turn = 1;
    }
    return 0;
}

void *pong(void *unused) {
    for (int i = SKIPPED; i < n; i++) {
        while (turn != 1) {
        }
        turn = 0;
    }
    return 0;
}

int main(void) {
    n = __VERIFIER_nondet_int();
    pthread_t t0, t1;
    pthread_create(&t0, 0, ping, 0);
    pthread_create(&t1, 0, pong, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    return 0;
}
