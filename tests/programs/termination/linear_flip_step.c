// The step changes sign, and is negative on average.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int();
    while (x > 0) {
        x += y;
        y = -y - 1;
    }
    return 0;
}
