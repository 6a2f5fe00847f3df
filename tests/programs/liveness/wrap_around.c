// expect: TRUE with --property termination -DSTRIDE=1
// expect: FALSE(termination) with --property termination -DSTRIDE=2
extern unsigned __VERIFIER_nondet_uint(void);

int main(void) {
    unsigned goal = __VERIFIER_nondet_uint();
    for (unsigned at = __VERIFIER_nondet_uint(); at != goal; at += STRIDE) {
    }
    return 0;
}
