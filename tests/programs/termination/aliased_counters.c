// The two pointers may be the same.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int a = __VERIFIER_nondet_int(), b = __VERIFIER_nondet_int();
    int *p = &a, *q = __VERIFIER_nondet_int() ? &a : &b;
    while (*p > 0) {
        (*p)--;
        (*q)++;
    }
    return 0;
}
