// expect: TRUE with --property termination --fairness weak
// expect: FALSE(termination) with --property termination --fairness strong -DWAITS_INSIDE
#include <pthread.h>
#include <stdatomic.h>

static atomic_int is_ready;
void __VERIFIER_atomic_begin(void);
void __VERIFIER_atomic_end(void);

static void *waiter(void *unused) {
#ifdef WAITS_INSIDE
    __VERIFIER_atomic_begin();
    while (!is_ready) {
    }
    __VERIFIER_atomic_end();
#else
    /* Short sections do not starve the other thread. */
    for (int has_seen = 0; !has_seen;) {
        __VERIFIER_atomic_begin();
        has_seen = is_ready;
        __VERIFIER_atomic_end();
    }
#endif
    return 0;
}

static void *setter(void *unused) {
    is_ready = 1;
    return 0;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, 0, waiter, 0);
    pthread_create(&second, 0, setter, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
