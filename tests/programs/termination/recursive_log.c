// A helper halves by recursion.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int half(int x) { return x <= 1 ? 0 : 1 + half(x - 2); }

int lg(int x) { return x <= 1 ? 0 : 1 + lg(half(x)); }

int main(void) {
    lg(__VERIFIER_nondet_int());
    return 0;
}
