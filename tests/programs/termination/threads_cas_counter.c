// A failed compare-and-swap means that another has succeeded.
// expect: TRUE with --property termination
#include <pthread.h>
#include <stdatomic.h>

_Atomic int x;

void *add(void *unused) {
    for (int i = 0; i < 3; i++) {
        int seen = x;
        while (!atomic_compare_exchange_weak(&x, &seen, seen + 1)) {
        }
    }
    return 0;
}

int main(void) {
    pthread_t t0, t1, t2;
    pthread_create(&t0, 0, add, 0);
    pthread_create(&t1, 0, add, 0);
    pthread_create(&t2, 0, add, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    pthread_join(t2, 0);
    return 0;
}
