// A lexicographic order over nested calls.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int ack(int m, int n) {
    if (m <= 0) {
        return n + 1;
    }
    if (n <= 0) {
        return ack(m - 1, 1);
    }
    return ack(m - 1, ack(m, n - 1));
}

int main(void) {
    ack(__VERIFIER_nondet_int(), __VERIFIER_nondet_int());
    return 0;
}
