// Inputs and blocks without end pass through a buffer, yet the states are finite.
// expect: TRUE with --strategy engine=explore,goal=proof
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

extern int __VERIFIER_nondet_int(void);
static _Atomic(int *) slot;

static void *consume(void *argument) {
    for (;;) {
        int *pair = atomic_exchange(&slot, NULL);
        if (pair != NULL) {
            assert(pair[0] == pair[1]);
            free(pair);
        }
    }
    return argument;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, consume, NULL);
    for (;;) {
        int *pair = malloc(2 * sizeof *pair);
        pair[0] = pair[1] = __VERIFIER_nondet_int();
        free(atomic_exchange(&slot, pair));
    }
}
