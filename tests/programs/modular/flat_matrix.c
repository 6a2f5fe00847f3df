// With i < height and j < width, i * width + j is less than height * width.
// expect: TRUE with --property unreach-call --strategy engine=modular
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D BROKEN=1
// expect: FALSE(unreach-call) with --property unreach-call -D BROKEN=1
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D BROKEN=2
// expect: FALSE(unreach-call) with --property unreach-call -D BROKEN=2
#include <assert.h>

#ifndef BROKEN
#define BROKEN 0
#endif

short __VERIFIER_nondet_short(void);

int main(void) {
    int height = __VERIFIER_nondet_short();
    int width = __VERIFIER_nondet_short();
    for (int i = 0; i < height; i++) {
        assert(BROKEN != 2 || i * width <= height * width);
        for (int j = 0; j < width + (BROKEN == 1); j++) {
            assert(i * width + j < height * width);
        }
    }
}
