// A counter that rises while an input falls cannot pass the input's own range.
// expect: TRUE with --property no-overflow --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-overflow --strategy engine=modular -D BROKEN=1
#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

int main(void) {
    int done = BROKEN;
    for (int left = __VERIFIER_nondet_int(); left > 0; left--) {
        done++;
    }
    return done;
}
