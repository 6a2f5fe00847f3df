// The index goes round without finding the value.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int a[10];
    for (int i = 0; i < 10; i++) {
        a[i] = __VERIFIER_nondet_int();
    }
    int k = 0;
    while (a[k] != 0) {
        k = (k + 1) % 10;
    }
    return 0;
}
