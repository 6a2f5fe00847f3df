// The gap closes by two from an even start.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int();
    if (x < y || (x - y) % 2 != 0) {
        return 0;
    }
    while (x != y) {
        x--;
        y++;
    }
    return 0;
}
