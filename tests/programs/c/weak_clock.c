// An earlier reading of the clock does not publish a store. Timing in main alone orders nothing.
// expect: UNKNOWN(unsupported with -DCOMPARES
// expect: TRUE with -DCOMPARES --memory-model sc
// expect: TRUE
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

atomic_int mark;
struct timespec marked, looked;

static void *announce(void *unused) {
    atomic_store_explicit(&mark, 1, memory_order_release);
#ifdef COMPARES
    clock_gettime(CLOCK_MONOTONIC, &marked);
#endif
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, announce, NULL);
    clock_gettime(CLOCK_MONOTONIC, &looked);
    int was_marked = atomic_load_explicit(&mark, memory_order_acquire);
    pthread_join(thread, NULL);
#ifdef COMPARES
    assert(was_marked || looked.tv_sec <= marked.tv_sec);
#endif
    return was_marked;
}
