// Division by at least 2 shrinks a positive number.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), base = __VERIFIER_nondet_int();
    while (base > 1 && x > 0) {
        x /= base;
    }
    return 0;
}
