// The chaser gets infinitely many turns.
// expect: TRUE with --property termination --fairness weak
#include <pthread.h>

int __VERIFIER_nondet_int(void);

_Atomic int at, goal;

void *chase(void *unused) {
    while (at < goal) {
        at++;
    }
    return 0;
}

void *wait_for(void *unused) {
    while (at < goal) {
    }
    return 0;
}

int main(void) {
    goal = (short)__VERIFIER_nondet_int();
    pthread_t t0, t1;
    pthread_create(&t0, 0, chase, 0);
    pthread_create(&t1, 0, wait_for, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    return 0;
}
