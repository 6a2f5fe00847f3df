// The inner call returns too much.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int g(int x) { return x <= 0 ? 1 : g(g(x - 1)); }

int main(void) {
    g(__VERIFIER_nondet_int());
    return 0;
}
