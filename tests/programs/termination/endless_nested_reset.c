// The bound runs away.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int i = __VERIFIER_nondet_int(), j = __VERIFIER_nondet_int();
    while (i < j) {
        for (int k = 0; k < i; k++) {
        }
        i++;
        j += 2;
    }
    return 0;
}
