// The arguments swap and grow.
// expect: FALSE(termination) with --property termination

int __VERIFIER_nondet_int(void);

void r(int a, int b) {
    if (a > 0) {
        r(b + 1, a);
    }
}

int main(void) {
    r(__VERIFIER_nondet_int(), __VERIFIER_nondet_int());
    return 0;
}
