// The second variable halves.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int();
    while (x > y && y > 0) {
        x = x - y;
        y = y / 2;
    }
    return 0;
}
