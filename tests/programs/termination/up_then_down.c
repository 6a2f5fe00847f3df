// A counter turns round once.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int n = __VERIFIER_nondet_int(), i = 1, up = 1;
    while (0 < i && i <= n) {
        if (i == n) {
            up = 0;
        }
        if (up) {
            i++;
        } else {
            i--;
        }
    }
    return 0;
}
