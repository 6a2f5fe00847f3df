// No constant of the program is the failing input, so it must be solved for.
// expect: FALSE(unreach-call) with --property unreach-call --strategy engine=explore,goal=proof
// expect: TRUE with --property unreach-call -DTARGET=700002 --strategy engine=explore,goal=proof
#include <assert.h>
#include <pthread.h>

#ifndef TARGET
#define TARGET 700003
#endif

extern int __VERIFIER_nondet_int(void);
static int value;

static void *scale(void *argument) {
    value = 7 * value + 3;
    return argument;
}

int main(void) {
    value = __VERIFIER_nondet_int();
    pthread_t thread;
    pthread_create(&thread, NULL, scale, NULL);
    pthread_join(thread, NULL);
    assert(value != TARGET);
}
