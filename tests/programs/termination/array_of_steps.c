// Every cell holds a positive step.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int steps[8];
    for (int i = 0; i < 8; i++) {
        steps[i] = i + 1;
    }
    int x = __VERIFIER_nondet_int();
    while (x > 0) {
        int at = __VERIFIER_nondet_int();
        if (at < 0 || at > 7) {
            return 0;
        }
        x -= steps[at];
    }
    return 0;
}
