// A rotation by a quarter.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int();
    while (x * x + y * y > 0) {
        int old = x;
        x = -y;
        y = old;
    }
    return 0;
}
