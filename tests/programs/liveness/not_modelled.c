// expect: UNKNOWN(unsupported with --property termination -DWHEN=0
// expect: TRUE with --property termination -DWHEN=1
extern int __VERIFIER_nondet_int(void);
void mystery(void);

int main(void) {
    int left = __VERIFIER_nondet_int();
    while (left > 0) {
        left--;
    }
    if (left == WHEN) {
        mystery();
    }
    return 0;
}
