// expect: FALSE(termination) with --property termination -DTYPE=int
// expect: TRUE with --property termination -DTYPE=unsigned
// expect: TRUE with --property termination -DTYPE=uint8_t
#include <stdint.h>

extern int __VERIFIER_nondet_int(void);

int main(void) {
    TYPE x = __VERIFIER_nondet_int();
    while (x > 0) {
        x++;
    }
    return 0;
}
