// Each thread's variable has a place of its own, and a sum with an address may wrap.
// expect: TRUE with -DDISTANCE=64
// expect: UNKNOWN(unsupported with -DDISTANCE=UINTPTR_MAX/2
// expect: FALSE(unreach-call) with -DDISTANCE=64 -DSAME_SIDE
#include <assert.h>
#include <pthread.h>
#include <stdint.h>

_Atomic int below;

static void *compare(void *unused) {
    int own;
    below += (uintptr_t)&own < (uintptr_t)&below;
    return NULL;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, NULL, compare, NULL);
    pthread_create(&second, NULL, compare, NULL);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
#ifdef SAME_SIDE
    assert(below != 1);
#endif
    uintptr_t address = (uintptr_t)&below;
    assert(address + DISTANCE > address);
    return 0;
}
