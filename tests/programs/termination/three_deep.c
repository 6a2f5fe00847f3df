// Three loops, whose bounds depend on the outer counters.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int n = __VERIFIER_nondet_int();
    for (int i = 0; i < n; i++) {
        for (int j = i; j < n; j++) {
            for (int k = j; k > i; k -= 2) {
                if (__VERIFIER_nondet_int()) {
                    j++;
                }
            }
        }
    }
    return 0;
}
