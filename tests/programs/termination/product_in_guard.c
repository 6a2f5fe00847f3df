// A product falls.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int();
    while (x * y > 0 && x > 0) {
        x--;
    }
    return 0;
}
