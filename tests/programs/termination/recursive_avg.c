// A weighted sum falls.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int avg(int x, int y) {
    if (x > 0) {
        return avg(x - 1, y + 1);
    }
    if (y > 2) {
        return 1 + avg(x + 1, y - 2);
    }
    return 1;
}

int main(void) {
    int a = __VERIFIER_nondet_int(), b = __VERIFIER_nondet_int();
    if (a >= 0 && b >= 0) {
        avg(a, b);
    }
    return 0;
}
