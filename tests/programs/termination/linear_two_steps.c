// Two steps grow by turns.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), a = __VERIFIER_nondet_int(), b = __VERIFIER_nondet_int();
    while (x >= 0) {
        x -= a;
        int old = a;
        a = b + 1;
        b = old + 1;
    }
    return 0;
}
