// Only the second call never returns.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int r(int n) {
    if (n <= 0) {
        return 0;
    }
    r(n - 1);
    return r(n + 1);
}

int main(void) {
    r(__VERIFIER_nondet_int());
    return 0;
}
