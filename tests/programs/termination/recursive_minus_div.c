// Division by a recursive subtraction.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int minus(int x, int y) { return y <= 0 ? x : minus(x - 1, y - 1); }

int quot(int x, int y) { return y <= 0 || x < y ? 0 : 1 + quot(minus(x, y), y); }

int main(void) {
    quot(__VERIFIER_nondet_int(), __VERIFIER_nondet_int());
    return 0;
}
