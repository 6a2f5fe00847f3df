// Either counter keeps the loop going.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int();
    while (x > 0 || y > 0) {
        x--;
        y--;
    }
    return 0;
}
