// An input that is only read modulo a constant keeps every remainder, and its sign.
// expect: TRUE with -D BAD=5
// expect: FALSE(unreach-call) with -D BAD=4
// expect: FALSE(unreach-call) with -D BAD=-4
// expect: FALSE(unreach-call) with -D BAD=0 -D ALSO=number<0
// expect: FALSE(unreach-call) with -D BAD=1 -D ALSO=number%7==3
// expect: FALSE(unreach-call) with -D BAD=1 -D ALSO=number>1000
#include <assert.h>

#ifndef ALSO
#define ALSO 1
#endif

int __VERIFIER_nondet_int(void);

int main(void) {
    int number = __VERIFIER_nondet_int();
    assert(!((number % 5 == BAD) & (ALSO)));
}
