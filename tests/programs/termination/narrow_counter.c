// The counter wraps before it reaches a large bound.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int n = __VERIFIER_nondet_int();
    for (unsigned char i = 0; i < n; i++) {
    }
    return 0;
}
