// A product skips its goal.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int n = __VERIFIER_nondet_int();
    int f = 1, i = 1;
    while (f != n) {
        f *= i;
        i++;
    }
    return 0;
}
