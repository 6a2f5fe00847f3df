// What a thread has written stays visible, whatever keeps it from going on.
// expect: FALSE(unreach-call) with --property unreach-call -D ABORTS
// expect: FALSE(unreach-call) with --property unreach-call -D OVERFLOWS
// expect: FALSE(unreach-call) with --property unreach-call -D SPINS
// expect: TRUE with --property unreach-call
#include <assert.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

static int flag;

static void *worker(void *unused) {
    int own = INT_MAX;
    flag = 1;
#if defined ABORTS
    abort();
#elif defined OVERFLOWS
    own++;
#elif defined SPINS
    while (own) {
    }
#endif
    flag = 2;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
#if !defined ABORTS && !defined OVERFLOWS && !defined SPINS
    pthread_join(thread, NULL);
#endif
    assert(flag != 1);
}
