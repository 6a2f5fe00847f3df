// The inner loop is longer in every round.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int n = __VERIFIER_nondet_int();
    while (n > 0) {
        int i = 0;
        while (i < n) {
            i++;
        }
        n++;
    }
    return 0;
}
