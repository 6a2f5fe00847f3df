// A counter that is reset.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int i = __VERIFIER_nondet_int();
    while (i < 100) {
        if (i < 50) {
            i++;
        } else {
            i = 0;
        }
    }
    return 0;
}
