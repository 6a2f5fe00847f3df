// A square of a number above 1 is above 1.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int();
    while (x > 1) {
        x = x * x;
    }
    return 0;
}
