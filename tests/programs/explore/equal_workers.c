// Twelve equal workers, joined one by one: too many states unless they count as symmetric.
// expect: TRUE with --property unreach-call --strategy engine=explore,goal=proof
// expect: FALSE(unreach-call) with --property unreach-call -DWORKERS=3 -DJOINED=2 --strategy engine=explore,goal=proof
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#ifndef WORKERS
#define WORKERS 12
#define JOINED WORKERS
#endif

static atomic_int next, serving;
static int counter;

static void *work(void *argument) {
    int ticket = next++;
    while (serving != ticket) {
    }
    counter++;
    serving++;
    return argument;
}

int main(void) {
    pthread_t threads[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        pthread_create(&threads[i], NULL, work, NULL);
    }
    for (int i = 0; i < JOINED; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(counter == WORKERS);
}
