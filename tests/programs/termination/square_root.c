// A square passes any bound.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int n = __VERIFIER_nondet_int(), root = 0;
    while (root * root <= n) {
        root++;
    }
    return 0;
}
