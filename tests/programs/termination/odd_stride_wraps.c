// An odd stride reaches every unsigned number.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    unsigned char x = __VERIFIER_nondet_int();
    while (x != 0) {
        x += 3;
    }
    return 0;
}
