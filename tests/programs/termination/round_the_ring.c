// An index comes back to where it started.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int id = __VERIFIER_nondet_int(), last = __VERIFIER_nondet_int();
    if (id < 0 || id >= last) {
        return 0;
    }
    int at = id + 1;
    while (at != id) {
        if (at <= last) {
            at++;
        } else {
            at = 0;
        }
    }
    return 0;
}
