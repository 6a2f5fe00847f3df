// A relaxed flag can stop a thread, but cannot hand it anything.
// expect: TRUE
// expect: UNKNOWN(unsupported: tests/programs/c/weak_poll.c:14: a memory order with -DEXTRA=assert(message)
// expect: FALSE(unreach-call) with -DEXTRA=assert(!stop)
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

atomic_bool stop;
atomic_uint rounds;
int message;

static void *work(void *unused) {
    while (!atomic_load_explicit(&stop, memory_order_relaxed)) {
        atomic_fetch_add_explicit(&rounds, 1, memory_order_relaxed);
    }
#ifdef EXTRA
    EXTRA;
#endif
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    message = 1;
    atomic_store_explicit(&stop, 1, memory_order_relaxed);
    pthread_join(thread, NULL);
    return rounds == 0;
}
