// Two steps trade places.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int(), z = __VERIFIER_nondet_int();
    while (x >= 0 && x + y >= 0) {
        x = x + y + z;
        y = -z - 1;
    }
    return 0;
}
