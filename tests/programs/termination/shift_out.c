// The bits leave at the top.
// expect: TRUE with --property termination -DTYPE=uint32_t
// expect: TRUE with --property termination -DTYPE=uint8_t
#include <stdint.h>

unsigned __VERIFIER_nondet_uint(void);

int main(void) {
    TYPE x = __VERIFIER_nondet_uint();
    while (x != 0) {
        x <<= 1;
    }
    return 0;
}
