// Only strict alternation over forty rounds reaches the bound.
// expect: FALSE(unreach-call) with --property unreach-call --strategy engine=explore,goal=bugs
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

enum { ROUNDS = 40 };
static atomic_int left, right;

static void *raise_left(void *argument) {
    for (int i = 0; i < ROUNDS; i++) {
        left = right + 1;
    }
    return argument;
}

static void *raise_right(void *argument) {
    for (int i = 0; i < ROUNDS; i++) {
        right = left + 1;
    }
    return argument;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, NULL, raise_left, NULL);
    pthread_create(&second, NULL, raise_right, NULL);
    assert(right < 2 * ROUNDS);
}
