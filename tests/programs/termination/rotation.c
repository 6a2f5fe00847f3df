// The signs alternate, with a growing swing.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int();
    while (x > 0) {
        x = -2 * x + 10;
    }
    return 0;
}
