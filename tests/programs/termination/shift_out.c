// The bits leave at the top.
// expect: TRUE with --property termination

unsigned __VERIFIER_nondet_uint(void);

int main(void) {
    unsigned x = __VERIFIER_nondet_uint();
    while (x != 0) {
        x <<= 1;
    }
    return 0;
}
