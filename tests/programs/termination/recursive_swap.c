// The arguments trade places.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int p(int m, int n, int r) {
    if (r > 0) {
        return p(m, r - 1, n);
    }
    if (n > 0) {
        return p(r, n - 1, m);
    }
    return m;
}

int main(void) {
    int a = __VERIFIER_nondet_int(), b = __VERIFIER_nondet_int(), c = __VERIFIER_nondet_int();
    if (a >= 0 && b >= 0 && c >= 0) {
        p(a, b, c);
    }
    return 0;
}
