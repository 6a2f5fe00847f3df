// Either sign moves to zero.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int mult(int n, int m) {
    if (m < 0) {
        return -mult(n, -m);
    }
    if (m == 0) {
        return 0;
    }
    return n + mult(n, m - 1);
}

int main(void) {
    mult(__VERIFIER_nondet_int(), __VERIFIER_nondet_int());
    return 0;
}
