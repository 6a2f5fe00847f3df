// Repeated addition is a product, modulo 2^32.
// expect: TRUE with --property unreach-call --strategy engine=refine
// expect: FALSE(unreach-call) with --property unreach-call --strategy engine=refine -D WIDE
#include <assert.h>

extern unsigned __VERIFIER_nondet_uint(void);

int main(void) {
    unsigned count = __VERIFIER_nondet_uint();
    unsigned price = __VERIFIER_nondet_uint();
    unsigned total = 0;
    for (unsigned i = 0; i < count; i++) {
        total += price;
    }
#ifdef WIDE
    assert(total >= price || count == 0);
#else
    assert(total == count * price);
#endif
    return 0;
}
