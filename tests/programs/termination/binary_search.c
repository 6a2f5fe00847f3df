// The interval shrinks.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int low = 0, high = __VERIFIER_nondet_int();
    while (low <= high) {
        int middle = low + (high - low) / 2;
        if (__VERIFIER_nondet_int()) {
            low = middle + 1;
        } else {
            high = middle - 1;
        }
    }
    return 0;
}
