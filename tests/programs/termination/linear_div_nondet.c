// Any value up to a half.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int();
    while (x > 1) {
        int old = x;
        x = __VERIFIER_nondet_int();
        if (2 * x > old) {
            break;
        }
    }
    return 0;
}
