// An interval of two never shrinks from below.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int low = 0, high = __VERIFIER_nondet_int();
    while (low < high) {
        int middle = (low + high) / 2;
        if (__VERIFIER_nondet_int()) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return 0;
}
