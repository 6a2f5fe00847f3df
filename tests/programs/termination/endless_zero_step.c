// Only a step of 0 never swings out.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int();
    while (x < y) {
        x += y;
        y = -2 * y;
    }
    return 0;
}
