// expect: FALSE(termination) with --property termination -DTYPE=int
// expect: TRUE with --property termination -DTYPE=unsigned
extern int __VERIFIER_nondet_int(void);

/* No one value of the input keeps the loop going. */
int main(void) {
    TYPE last = 0;
    for (TYPE next = 1; next > last; next = __VERIFIER_nondet_int()) {
        last = next;
    }
    return 0;
}
