// Each round clears a bit of a positive number.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int();
    while (x > 0) {
        x = x & (x - 1);
    }
    return 0;
}
