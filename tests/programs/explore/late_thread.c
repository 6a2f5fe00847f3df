// Searches with few threads are complete and find nothing; the bug needs all nine.
// expect: FALSE(unreach-call) with --property unreach-call --strategy engine=explore,goal=proof
// expect: TRUE with --property unreach-call -DTHREADS=8 --strategy engine=explore,goal=proof
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#ifndef THREADS
#define THREADS 9
#endif

static atomic_int present;

static void *visit(void *argument) {
    int others = present++;
    assert(others < 8);
    present--;
    return argument;
}

int main(void) {
    for (int i = 0; i < THREADS; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, visit, NULL);
    }
}
