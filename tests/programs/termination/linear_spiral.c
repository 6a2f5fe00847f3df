// A rotation.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int();
    if (x == 0 && y == 0) {
        return 0;
    }
    while (x < 5) {
        int old = x;
        x = old - y;
        y = old + y;
    }
    return 0;
}
