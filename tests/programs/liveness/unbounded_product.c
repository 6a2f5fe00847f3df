// A product that has outgrown int wraps when it becomes unsigned.
// expect: TRUE with --property termination
unsigned char __VERIFIER_nondet_uchar(void);

int main(void) {
    unsigned product = __VERIFIER_nondet_uchar() * 100000000;
    while (product > 4294967295LL) {
    }
}
