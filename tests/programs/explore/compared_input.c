// An input that is only compared takes one value of each kind, and none may be left out.
// expect: FALSE(unreach-call) with --property unreach-call -DKIND=0 --strategy engine=explore,goal=proof
// expect: FALSE(unreach-call) with --property unreach-call -DKIND=1 --strategy engine=explore,goal=proof
// expect: FALSE(unreach-call) with --property unreach-call -DKIND=2 --strategy engine=explore,goal=proof
// expect: FALSE(unreach-call) with --property unreach-call -DKIND=3 --strategy engine=explore,goal=proof
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

extern int __VERIFIER_nondet_int(void);
static atomic_int kind = -1;

static void *classify(void *argument) {
    int input = __VERIFIER_nondet_int();
    kind = (input > -7) + (input > 40) + (input == 900);
    return argument;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, classify, NULL);
    assert(kind != KIND);
}
