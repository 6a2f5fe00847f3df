// What is not modelled gives UNKNOWN; the atom is not to blame.
// expect: UNKNOWN(unsupported: a function with --property termination --justice x
int x;

__attribute__((constructor)) static void prepare(void) { x = 1; }

int main(void) {}
