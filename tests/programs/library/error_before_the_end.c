// A thread can fail before another one aborts, exits, blocks or spins for ever.
// expect: FALSE(unreach-call) with --property unreach-call -D END=abort()
// expect: FALSE(unreach-call) with --property unreach-call -D END=exit(0)
// expect: FALSE(unreach-call) with --property unreach-call -D END=__VERIFIER_assume(0)
// expect: FALSE(unreach-call) with --property unreach-call -D END=pthread_mutex_lock(&lock)
// expect: FALSE(unreach-call) with --property unreach-call -D END=while(1)
// expect: TRUE with --property unreach-call -D END=abort() -D AFTERWARDS
// expect: TRUE with --property unreach-call -D END=pthread_mutex_lock(&lock) -D AFTERWARDS
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

void __VERIFIER_assume(int condition);
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int flag;

static void *check(void *unused) {
    assert(!flag);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_mutex_lock(&lock);
    pthread_create(&thread, NULL, check, NULL);
#ifndef AFTERWARDS
    flag = 1;
#endif
    END;
    flag = 1;
}
