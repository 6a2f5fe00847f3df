// A linear map has a fixed direction within the guard.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int();
    while (4 * x - 5 * y > 0) {
        int old = x;
        x = 2 * old + 4 * y;
        y = 4 * old;
    }
    return 0;
}
