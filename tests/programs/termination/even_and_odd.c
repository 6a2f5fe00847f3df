// Odd numbers rise by one, and even ones halve.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int();
    while (x > 2) {
        if (x % 2 == 0) {
            x /= 2;
        } else {
            x++;
        }
    }
    return 0;
}
