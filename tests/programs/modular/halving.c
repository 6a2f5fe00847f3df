// A number that is divided by at least 2 in each round pays for a counter of the rounds.
// expect: TRUE with --property no-overflow --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-overflow --strategy engine=modular -D BROKEN=1
#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

int main(void) {
    int base = __VERIFIER_nondet_int();
    int digits = 0;
    if (base >= (BROKEN ? 1 : 2)) {
        for (int rest = __VERIFIER_nondet_int(); rest > 0; rest /= base) {
            digits++;
        }
    }
    return digits;
}
