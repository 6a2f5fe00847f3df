// The counter is behind a pointer.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

void drain(int *count) {
    if (*count > 0) {
        (*count)--;
        drain(count);
        drain(count);
    }
}

int main(void) {
    int count = __VERIFIER_nondet_int();
    drain(&count);
    return 0;
}
