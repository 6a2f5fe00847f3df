// Each round clears a bit.
// expect: TRUE with --property termination

unsigned __VERIFIER_nondet_uint(void);

int main(void) {
    unsigned x = __VERIFIER_nondet_uint();
    while (x != 0) {
        x &= x - 1;
    }
    return 0;
}
