// A function with no body and no model bars TRUE only if it can be reached.
// expect: TRUE with -D LIMIT=200
// expect: UNKNOWN(unsupported with -D LIMIT=100
char __VERIFIER_nondet_char(void);
void unknown(void);

int main(void) {
    if (__VERIFIER_nondet_char() > LIMIT) {
        unknown();
    }
}
