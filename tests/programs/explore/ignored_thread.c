// A thread that spins on its own must not put off the one that fails.
// expect: FALSE(unreach-call) with --strategy engine=explore,goal=proof
// expect: FALSE(unreach-call) with --strategy engine=explore,goal=proof,prune=all
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int flag, phase;

static void *spin(void *argument) {
    for (;;) {
        phase = 1 - phase;
    }
    return argument;
}

static void *raise_flag(void *argument) {
    flag = 1;
    return argument;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, NULL, spin, NULL);
    pthread_create(&second, NULL, raise_flag, NULL);
    assert(flag == 0);
}
