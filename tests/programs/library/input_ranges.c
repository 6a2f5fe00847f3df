// Each input covers its type's range and no more, and conversions wrap.
// expect: TRUE with -D MISSED=0
// expect: FALSE(unreach-call) with -D MISSED=small==-128
// expect: FALSE(unreach-call) with -D MISSED=wide+1==0
// expect: FALSE(unreach-call) with -D MISSED=(int)wide<0
// expect: FALSE(unreach-call) with -D MISSED=random==RAND_MAX
#include <assert.h>
#include <stdlib.h>

char __VERIFIER_nondet_char(void);
_Bool __VERIFIER_nondet_bool(void);
unsigned short __VERIFIER_nondet_ushort(void);
unsigned long long __VERIFIER_nondet_ulonglong(void);

int main(void) {
    int small = __VERIFIER_nondet_char();
    int random = rand();
    unsigned long long wide = __VERIFIER_nondet_ulonglong();
    assert(small >= -128 && small <= 127 && random >= 0);
    assert(__VERIFIER_nondet_bool() + __VERIFIER_nondet_ushort() <= 65536);
    assert(!(MISSED));
}
