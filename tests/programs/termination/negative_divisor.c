// Division rounds towards zero.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int();
    while (x != 0) {
        x /= -2;
    }
    return 0;
}
