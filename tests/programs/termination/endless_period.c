// A long period.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int i = __VERIFIER_nondet_int();
    int up = 1;
    while (i >= 0 && i <= 20) {
        if (i == 20) {
            up = 0;
        }
        if (i == 0) {
            up = 1;
        }
        if (up) {
            i++;
        } else {
            i--;
        }
    }
    return 0;
}
