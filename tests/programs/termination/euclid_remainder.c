// A remainder is less than its divisor.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int a = __VERIFIER_nondet_int(), b = __VERIFIER_nondet_int();
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return 0;
}
