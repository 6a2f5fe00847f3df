// An "and" cannot increase a positive number.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int();
    while (x > 0) {
        x = x & __VERIFIER_nondet_int();
        x--;
    }
    return 0;
}
