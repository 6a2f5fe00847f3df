/* Any number of threads take a ticket lock. The proof needs two threads: their tickets differ. */
// expect: TRUE with --property unreach-call --strategy engine=horn,width=2,ghosts=none,solve=guess
// expect: FALSE(unreach-call) with --property unreach-call -D STRIDE=0
// expect: UNKNOWN with --property unreach-call -D STRIDE=0 --strategy engine=horn,width=2,ghosts=none,solve=guess
#include <assert.h>
#include <pthread.h>

#ifndef STRIDE
#define STRIDE 1
#endif

extern void __VERIFIER_atomic_begin(void);
extern void __VERIFIER_atomic_end(void);

static int next_ticket, serving;

static void *customer(void *unused) {
    __VERIFIER_atomic_begin();
    int ticket = next_ticket;
    next_ticket += STRIDE;
    __VERIFIER_atomic_end();
    while (serving != ticket) {
    }
    assert(serving == ticket);
    serving = ticket + 1;
    return unused;
}

int main(void) {
    for (;;) {
        pthread_t thread;
        pthread_create(&thread, NULL, customer, NULL);
    }
}
