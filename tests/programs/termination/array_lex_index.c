// The cell falls, or the index rises.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int a[1000];
    for (int i = 0; i < 1000; i++) {
        a[i] = __VERIFIER_nondet_int();
    }
    int k = 0;
    while (k < 1000 && a[k] >= 0) {
        if (__VERIFIER_nondet_int()) {
            k++;
        } else {
            a[k]--;
        }
    }
    return 0;
}
