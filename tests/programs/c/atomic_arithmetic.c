// Every compound assignment to an atomic wraps, but what it is given is plain arithmetic.
// expect: TRUE
// expect: FALSE(no-overflow) with -DOPERAND=most*2
#include <assert.h>
#include <limits.h>

#ifndef OPERAND
#define OPERAND 2
#endif

_Atomic int number = INT_MAX;
_Atomic short narrow = -6;
_Atomic _Bool flag;

int main(void) {
    int most = INT_MAX;
    int minus_one = -1;
    assert((number *= OPERAND) == -2);
    number = INT_MAX;
    assert((number <<= 31) == INT_MIN);
    assert((number /= minus_one) == INT_MIN);
    assert((number %= -1) == 0);
    assert((narrow /= 2) == -3);
    narrow *= most;
    assert((flag |= 2) == 1 && flag);
    return 0;
}
