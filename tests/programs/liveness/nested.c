// expect: TRUE with --property termination -DFIRST=1
// expect: FALSE(termination) with --property termination -DFIRST=0
extern int __VERIFIER_nondet_int(void);

int main(void) {
    for (int left = __VERIFIER_nondet_int(); left > 0; left--) {
        for (int size = FIRST; size < left; size *= 3) {
            for (int rest = __VERIFIER_nondet_int(); rest > size; rest /= 2) {
            }
        }
    }
    return 0;
}
