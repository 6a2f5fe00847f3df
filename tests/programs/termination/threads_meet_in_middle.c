// Two indexes move towards each other.
// expect: TRUE with --property termination
#include <pthread.h>

int __VERIFIER_nondet_int(void);

int low, high;

void *up(void *unused) {
    while (low < high) {
        low++;
    }
    return 0;
}

void *down(void *unused) {
    while (low < high) {
        high--;
    }
    return 0;
}

int main(void) {
    high = __VERIFIER_nondet_int();
    pthread_t t0, t1;
    pthread_create(&t0, 0, up, 0);
    pthread_create(&t1, 0, down, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    return 0;
}
