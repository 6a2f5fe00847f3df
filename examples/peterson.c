/* Peterson's mutual exclusion. It needs sequentially consistent atomics: with weaker ones, facet
 * answers TRUE only if it is told to assume sequential consistency all the same. */
// expect: TRUE
// expect: UNKNOWN(unsupported with -D ORDER=memory_order_relaxed
// expect: TRUE with -D ORDER=memory_order_relaxed --memory-model sc
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#ifndef ORDER
#define ORDER memory_order_seq_cst
#endif

atomic_int wants[2];
atomic_int turn;
int owner;

void enter_for_ever(int self) {
    for (;;) {
        atomic_store_explicit(&wants[self], 1, ORDER);
        atomic_store_explicit(&turn, 1 - self, ORDER);
        while (atomic_load_explicit(&wants[1 - self], ORDER) &&
               atomic_load_explicit(&turn, ORDER) != self) {
        }
        owner = self;
        assert(owner == self);
        atomic_store_explicit(&wants[self], 0, ORDER);
    }
}

void *other(void *unused) {
    enter_for_ever(1);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, other, NULL);
    enter_for_ever(0);
}
