// A counter goes up and down between ever wider bounds.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int i = __VERIFIER_nondet_int();
    int up = 1, top = 5;
    while (i >= 0) {
        if (up) {
            i++;
        } else {
            i--;
        }
        if (i == 0) {
            up = 1;
        }
        if (i >= top) {
            up = 0;
            top++;
        }
    }
    return 0;
}
