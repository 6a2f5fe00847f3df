// McCarthy's function needs a summary of its result.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int f(int n) { return n > 100 ? n - 10 : f(f(n + 11)); }

int main(void) {
    f(__VERIFIER_nondet_int());
    return 0;
}
