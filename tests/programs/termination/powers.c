// A product of numbers above 1 grows.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int(), limit = __VERIFIER_nondet_int();
    if (x < 1 || y < 2) {
        return 0;
    }
    while (x < limit) {
        x *= y;
    }
    return 0;
}
