// Each branch keeps the number positive, in no fixed order.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int();
    while (x > 1) {
        if (x % 3 == 0) {
            x = x / 3 * 5 + 1;
        } else {
            x = 2 * x + x / 2;
        }
    }
    return 0;
}
