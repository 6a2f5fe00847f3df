// expect: TRUE with --property valid-memsafety
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DCHOSEN
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DEXCHANGED
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DPASSED_DOWN
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DHANDED_OVER
#include <pthread.h>
#include <stdlib.h>

_Bool __VERIFIER_nondet_bool(void);

/* Only the source's own variables keep a block reachable, not the compiler's or the library's. */
void *chosen, *exchanged, *passed_down;

static void descend(void *block, int depth) {
    if (depth > 0) {
        descend(block, depth - 1);
    }
}

static void *keep(void *block) {
#ifdef HANDED_OVER
    block = NULL;
#endif
    abort();
}

int main(void) {
    void *unused = malloc(1);
    chosen = __VERIFIER_nondet_bool() ? malloc(1) : NULL;
    __atomic_store_n(&exchanged, malloc(1), __ATOMIC_SEQ_CST);
    passed_down = malloc(1);
    descend(passed_down, 2);
    pthread_t thread;
    pthread_create(&thread, NULL, keep, malloc(1));
#if defined CHOSEN
    chosen = NULL;
#elif defined EXCHANGED
    __atomic_exchange_n(&exchanged, NULL, __ATOMIC_SEQ_CST);
#elif defined PASSED_DOWN
    passed_down = NULL;
#endif
    return 0;
}
