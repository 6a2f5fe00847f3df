// The step is a difference that an earlier loop keeps positive.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = x + 3, z = 0, fuel = __VERIFIER_nondet_int();
    while (__VERIFIER_nondet_int() && fuel > 0) {
        fuel--;
        x++;
        y += 2;
        z++;
    }
    int left = __VERIFIER_nondet_int();
    while (left > 0) {
        left -= y - x - z;
    }
    return 0;
}
