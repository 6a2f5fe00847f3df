// Both numbers stay positive.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int a = __VERIFIER_nondet_int(), b = __VERIFIER_nondet_int();
    while (a > 0) {
        int next = a + b;
        a = b;
        b = next;
    }
    return 0;
}
