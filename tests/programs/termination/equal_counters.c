// The second loop needs what the first one keeps equal.
// expect: TRUE with --property termination
// expect: TRUE with --property termination --strategy threads=paired

int __VERIFIER_nondet_int(void);

int main(void) {
    int n = __VERIFIER_nondet_int(), x = 0, y = 0;
    while (x < n) {
        x++;
        y += 2;
    }
    while (x > 0) {
        x--;
        y -= 2;
    }
    while (y != 0) {
    }
    return 0;
}
