// Both halves are shorter.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

void sort(int low, int high) {
    if (high - low < 2) {
        return;
    }
    int middle = (low + high) / 2;
    sort(low, middle);
    sort(middle, high);
    for (int i = low; i < high; i++) {
    }
}

int main(void) {
    sort(0, __VERIFIER_nondet_int());
    return 0;
}
