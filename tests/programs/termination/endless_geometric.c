// Both grow geometrically.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int a = __VERIFIER_nondet_int(), b = __VERIFIER_nondet_int();
    while (a + b >= 4) {
        a = 3 * a + b;
        b = 2 * b - 5;
    }
    return 0;
}
