// Bit operations on two variables come back to an earlier state.
// expect: FALSE(termination) with --property termination
int __VERIFIER_nondet_int(void);

int main(void) {
    unsigned char x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int();
    while (x > 250 && (x & 1) != 0) {
        if (__VERIFIER_nondet_int()) {
            x |= y;
        }
        y = (x - 1) ^ y;
    }
    return 0;
}
