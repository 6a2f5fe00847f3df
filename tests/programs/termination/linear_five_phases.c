// Five phases.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int a = __VERIFIER_nondet_int(), b = __VERIFIER_nondet_int(), c = __VERIFIER_nondet_int(),
        d = __VERIFIER_nondet_int(), e = __VERIFIER_nondet_int();
    while (a > 0) {
        a += b;
        b += c;
        c += d;
        d += e;
        e--;
    }
    return 0;
}
