// The inner call returns its argument.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int g(int x) { return x <= 0 ? 0 : g(g(x - 1)) + 1; }

int main(void) {
    g(__VERIFIER_nondet_int());
    return 0;
}
