// First z, then y, then x falls.
// expect: TRUE with --property termination
// expect: TRUE with --property termination --strategy threads=paired

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int(), z = __VERIFIER_nondet_int();
    while (x >= 0) {
        x += y;
        y += z;
        z--;
    }
    return 0;
}
