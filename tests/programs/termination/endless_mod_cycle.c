// A counter modulo 100.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int i = __VERIFIER_nondet_int();
    while (i >= 0) {
        i = (i + 7) % 100;
    }
    return 0;
}
