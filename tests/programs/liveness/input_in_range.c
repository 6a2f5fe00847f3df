// Signed variables have no bounds, but an input that is drawn once is a value of its type.
// expect: TRUE with --property termination -DINPUT=__VERIFIER_nondet_int
// expect: FALSE(termination) with --property termination -DINPUT=__VERIFIER_nondet_uint
int __VERIFIER_nondet_int(void);
unsigned __VERIFIER_nondet_uint(void);

int main(void) {
    long long last = INPUT();
    for (unsigned i = 0; i <= last; i++) {
    }
}
