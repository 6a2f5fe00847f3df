// Two threads compute the same sum, so the last loop is not entered.
// expect: TRUE with --property termination
// expect: TRUE with --property termination --strategy threads=paired
#include <pthread.h>

int __VERIFIER_nondet_int(void);

int n, c, x, y;

void *first(void *unused) {
    for (int i = 0; i < n; i++) {
        x += c;
    }
    return 0;
}

void *second(void *unused) {
    for (int j = 0; j < n; j++) {
        y += c;
    }
    return 0;
}

int main(void) {
    n = __VERIFIER_nondet_int();
    c = __VERIFIER_nondet_int();
    pthread_t t0, t1;
    pthread_create(&t0, 0, first, 0);
    pthread_create(&t1, 0, second, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    while (x != y) {
    }
    return 0;
}
