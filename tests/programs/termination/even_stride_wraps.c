// An even stride keeps an odd number odd.
// expect: FALSE(termination) with --property termination

unsigned __VERIFIER_nondet_uint(void);

int main(void) {
    unsigned x = __VERIFIER_nondet_uint();
    while (x != 0) {
        x += 6;
    }
    return 0;
}
