// The sum falls.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int();
    if (x + y > 0) {
        return 0;
    }
    while (x > 0) {
        x = 2 * x + y - 1;
        y = -x + y;
    }
    return 0;
}
