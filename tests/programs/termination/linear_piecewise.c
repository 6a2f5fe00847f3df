// The smaller one falls, and the other is reset.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int p = __VERIFIER_nondet_int(), q = __VERIFIER_nondet_int();
    while (p > 0 && q > 0 && p != q) {
        if (q < p) {
            q--;
            p = __VERIFIER_nondet_int();
            if (p <= q) {
                break;
            }
        } else {
            p--;
            q = __VERIFIER_nondet_int();
            if (q <= p) {
                break;
            }
        }
    }
    return 0;
}
