// Up to the next multiple.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int();
    while (x % 5 != 0) {
        x++;
    }
    return 0;
}
